#include "engine/unary_call.h"

#include <cstdint>
#include <limits>
#include <utility>

#include "values/errors.h"

namespace kverdict::server {
namespace {

// Deciding takes the parsed request, the rules' working set, and the response, parsed and not.
constexpr int64_t kMemoryPerParsedByte = 4;

// Messages this short weigh about as much as a transport's state for a call, which a refusal has
// too.
constexpr int64_t kBriefCallBytes = int64_t{8} << 10;

}  // namespace

std::optional<absl::Status> UnaryCall::AnswerHere() {
  if (absl::Status admitted = Admit(); !admitted.ok()) return admitted;
  if (call_.admission().is_large()) return std::nullopt;
  const absl::StatusOr<Attempt> attempt = handler_(*this);
  if (attempt.ok() && *attempt == Attempt::kNeedsPool) return std::nullopt;
  return attempt.status();
}

void UnaryCall::AnswerOnPool(std::function<void(const absl::Status&)> done) {
  call_.engine().pool().Submit([this, done = std::move(done)] {
    const absl::Status abandoned = call_.Abandoned();
    done(abandoned.ok() ? handler_(*this).status() : abandoned);
  });
}

bool UnaryCall::IsBrief(const absl::Status& status) const {
  return !status.ok() || request_.size() + reply_.size() <= kBriefCallBytes;
}

absl::Status UnaryCall::Admit() {
  KVERDICT_RETURN_IF_ERROR(call_.engine().limits().CheckMessageBytes(request_.size()));
  return call_.admission().Hold(request_.size());
}

absl::Status UnaryCall::Parse(google::protobuf::Message& request) {
  if (call_.admission().is_large()) {
    const int64_t parsed = request_.EstimateParsedSize(*request.GetDescriptor());
    KVERDICT_RETURN_IF_ERROR(
        call_.admission().Hold(request_.size() + parsed * kMemoryPerParsedByte));
  }
  return request_.ParseInto(request);
}

absl::Status UnaryCall::Respond(const google::protobuf::Message& response, size_t wire_bytes) {
  KVERDICT_RETURN_IF_ERROR(call_.Abandoned());
  const auto bytes = static_cast<int64_t>(wire_bytes);
  if (bytes > std::numeric_limits<int>::max()) {
    return call_.engine().limits().CheckResultBytes(bytes);
  }
  // A client that reads slowly makes us keep the answer.
  Admission& admission = call_.admission();
  const int64_t kept = admission.is_large() ? request_.size() : 0;
  KVERDICT_RETURN_IF_ERROR(admission.Hold(kept + bytes));
  reply_.Add(response, wire_bytes);
  // JSON is longer than the wire form.
  return reply_.size() > bytes ? admission.Hold(kept + reply_.size()) : absl::OkStatus();
}

}  // namespace kverdict::server
