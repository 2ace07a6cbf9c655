// The quick JSON reader and writer beside protobuf's codec, on text and on serialized messages.

#include <string>

#include "codec/differences.h"
#include "codec/json.h"
#include "fuzz/require.h"
#include "kverdict/error.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::fuzz {
namespace {

void RequireNone(const std::string& difference) { Require(difference.empty(), difference); }

template <typename Message>
void Check(absl::string_view input) {
  Message message;
  RequireNone(codec::ReadingDifference(input, message));
  if (const absl::Status status = codec::ParseJson(input, message); !status.ok()) {
    const v1::Error error = ToError(status);
    Require(error.code() == 3 && !error.field().empty(), error.message());
    Require(v1::Error().ParseFromString(error.SerializeAsString()), "an error is valid UTF-8");
    if (!message.ParseFromArray(input.data(), static_cast<int>(input.size()))) return;
  }
  RequireNone(codec::WritingDifference(message));
}

}  // namespace
}  // namespace kverdict::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view input = kverdict::fuzz::AsText(data, size);
  kverdict::fuzz::Check<kverdict::v1::DecisionRequest>(input);
  kverdict::fuzz::Check<kverdict::v1::DecideObjectsRequest>(input);
  kverdict::fuzz::Check<kverdict::v1::DecideObjectsResponse>(input);
  return 0;
}
