// Kubernetes JSON through the readers and the four decisions: nothing crashes, no reader touches an
// undeclared field, and the documents that a server would be sent give the same results.

#include <string>
#include <utility>

#include "fuzz/require.h"
#include "kverdict/objects.h"
#include "support/canonical_bytes.h"

namespace kverdict::fuzz {
namespace {

void Check(absl::string_view text) {
  ObjectSet objects;
  if (!objects.Add(std::string(text)).ok()) return;
  v1::DecideObjectsRequest request;
  request.mutable_now()->set_seconds(1773144000);
  request.set_nodes_complete(text.size() % 2 == 0 && !objects.skipped_kindless_object());
  v1::DecideObjectsResponse local;
  Require(objects.Decide(request, local).ok(), "a dump that was read is decided");

  objects.ForEachDocument([&](std::string json) { request.add_documents(std::move(json)); });
  v1::DecideObjectsResponse remote;
  Require(DecideObjects(request, remote).ok(), "the reduced documents are JSON");
  Require(local.results_size() == remote.results_size(), "they hold the same subjects");
  for (int i = 0; i < local.results_size(); ++i) {
    const v1::DecisionResult& result = local.results(i);
    const std::string bytes = test::CanonicalBytes(result);
    Require(bytes == test::CanonicalBytes(remote.results(i)), "they give the same results");
    Require(v1::DecisionResult().ParseFromString(bytes), "a result is valid UTF-8");
    Require(result.result_case() != v1::DecisionResult::RESULT_NOT_SET, "a subject has a result");
    Require(!result.has_error() || result.error().code() == 3 || result.error().code() == 9,
            result.error().message());
  }
}

}  // namespace
}  // namespace kverdict::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kverdict::fuzz::Check(kverdict::fuzz::AsText(data, size));
  return 0;
}
