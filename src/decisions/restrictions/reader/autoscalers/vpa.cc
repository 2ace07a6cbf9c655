
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "decisions/restrictions/reader/autoscalers/autoscalers.h"
#include "decisions/restrictions/reader/fields.h"
#include "objects/field.h"

namespace kverdict::kube::restrictions {
namespace {

struct Policy {
  v1::WorkloadContainer::VpaPolicy bounds;
  bool controls_cpu = true;
  bool controls_memory = true;
  bool scale_limits = true;
};

Policy ReadPolicy(const Field& field) {
  Policy policy;
  policy.bounds.set_disabled(field["mode"].String() == "Off");
  *policy.bounds.mutable_min_allowed() = ReadCpuAndMemory(field["minAllowed"]);
  *policy.bounds.mutable_max_allowed() = ReadCpuAndMemory(field["maxAllowed"]);
  policy.scale_limits = field["controlledValues"].String() != "RequestsOnly";
  const Field controlled = field["controlledResources"];
  policy.controls_cpu = policy.controls_memory = !controlled.present();
  for (const Field& resource : controlled.Items()) {
    if (resource.String() == "cpu") policy.controls_cpu = true;
    if (resource.String() == "memory") policy.controls_memory = true;
  }
  return policy;
}

// A target of 0 recommends nothing.
std::string ReadTarget(const Field& target, Scale scale) {
  return ReadCount(target, scale).value_or(0) > 0 ? std::string(target.StringOrNumber()) : "";
}

void Recommend(const Field& target, const Policy& policy, v1::WorkloadContainer& container) {
  v1::ResourceValues& values = *container.mutable_recommended();
  if (policy.controls_cpu) values.set_cpu_request(ReadTarget(target["cpu"], Scale::kMilli));
  if (policy.controls_memory) values.set_memory_request(ReadTarget(target["memory"], Scale::kOne));
  container.set_scale_limits(policy.scale_limits);
  *container.mutable_vpa_policy() = policy.bounds;
}

void ReadRecommendations(Reading& reading, Draft& draft) {
  const Field vpa = reading.root();
  absl::flat_hash_map<absl::string_view, Policy> policies;
  for (const Field& policy : vpa["spec"]["resourcePolicy"]["containerPolicies"].Items()) {
    const auto [entry, first] = policies.try_emplace(policy["containerName"].String());
    // As in the VPA: of one name the first counts, but of the wildcard the last.
    if (first || entry->first == "*") entry->second = ReadPolicy(policy);
  }
  const Policy& for_others = policies["*"];

  absl::flat_hash_set<absl::string_view> names;
  for (const Field& entry : vpa["status"]["recommendation"]["containerRecommendations"].Items()) {
    const absl::string_view name = ReadName(entry["containerName"]);
    if (!names.insert(name).second) continue;
    const auto own = policies.find(name);
    Recommend(entry["target"], own != policies.end() ? own->second : for_others,
              draft.RecommendedContainer(reading.object(), entry["containerName"]));
  }
}

}  // namespace

absl::Status ReadVpa(const Object& vpa, Draft& draft) {
  v1::ExplainRestrictionsRequest& request = draft.request();
  request.set_vpa_origin(OriginOf(vpa));
  if (!request.recommendation_origin().empty()) return absl::OkStatus();

  request.set_recommendation_origin(request.vpa_origin());
  Reading reading(vpa);
  ReadRecommendations(reading, draft);
  return reading.status();
}

}  // namespace kverdict::kube::restrictions
