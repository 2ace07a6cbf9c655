// The scans of KRR's report, beside a workload: nothing crashes, nothing of the report's `config`
// is kept, and what a server would be sent gives the same results.

#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "fuzz/require.h"
#include "kverdict/objects.h"
#include "support/canonical_bytes.h"

namespace kverdict::fuzz {
namespace {

constexpr absl::string_view kSecret = "hunter2";
constexpr char kWorkload[] = R"({"apiVersion": "apps/v1", "kind": "Deployment",
  "metadata": {"name": "web", "namespace": "shop"},
  "spec": {"replicas": 2147483647, "template": {"spec": {"containers": [
    {"name": "app", "resources": {"requests": {"cpu": "1", "memory": "1Gi"}, "limits": {"cpu": "2"}}},
    {"name": "log"}]}}}})";

void Check(absl::string_view scans) {
  if (absl::StrContains(scans, kSecret)) return;
  ObjectSet objects;
  const std::string report =
      absl::StrCat(R"({"config": {"token": ")", kSecret, R"("}, "scans": [)", scans, "]}");
  if (!objects.Add(report).ok()) return;
  Require(objects.Add(kWorkload).ok(), "the workload is read");
  v1::DecideObjectsRequest request;
  request.mutable_now()->set_seconds(1773144000);
  v1::DecideObjectsResponse local;
  Require(objects.Decide(request, local).ok(), "a report that was read is decided");

  objects.ForEachDocument([&](std::string json) { request.add_documents(std::move(json)); });
  Require(!absl::StrContains(request.SerializeAsString(), kSecret), "the config is not sent");
  Require(!absl::StrContains(local.SerializeAsString(), kSecret), "nor is it shown");
  v1::DecideObjectsResponse remote;
  Require(DecideObjects(request, remote).ok(), "the reduced documents are JSON");
  local.clear_warnings();
  remote.clear_warnings();
  Require(test::CanonicalBytes(local) == test::CanonicalBytes(remote),
          "they give the same results");
  for (const v1::DecisionResult& result : local.results()) {
    Require(!result.has_error() || result.error().code() == 3 || result.error().code() == 9,
            result.error().message());
  }
  const v1::RequestSum& total = local.totals().effective();
  Require(total.cpu_millicores() >= 0 && total.memory_bytes() >= 0, "no total overflows");
}

}  // namespace
}  // namespace kverdict::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kverdict::fuzz::Check(kverdict::fuzz::AsText(data, size));
  return 0;
}
