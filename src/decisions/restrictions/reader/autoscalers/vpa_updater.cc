#include "decisions/restrictions/reader/autoscalers/vpa_updater.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "decisions/restrictions/reader/fields.h"
#include "objects/field.h"
#include "values/text.h"

namespace kverdict::kube::restrictions {
namespace {

namespace core = ::kverdict::restrictions;

struct Fault {
  absl::string_view type;
  bool status;
  std::optional<core::VpaCondition> VpaFacts::* fact;
};

constexpr std::array<Fault, 4> kFaults = {{
    {"ConfigUnsupported", true, &VpaFacts::config_unsupported},
    {"NoPodsMatched", true, &VpaFacts::no_pods_matched},
    {"LowConfidence", true, &VpaFacts::low_confidence},
    {"RecommendationProvided", false, &VpaFacts::no_recommendation},
}};

// A policy has ten keys at most, so any more would only lengthen the answer.
constexpr size_t kMaxWildcardKeys = 16;

std::optional<core::VpaCondition> FindFault(const Object& vpa, const Fault& fault) {
  for (const Json& condition : vpa.json["status"]["conditions"].children()) {
    if (condition["type"].text() != fault.type || !HasStatus(condition, fault.status)) continue;
    const absl::string_view reason = condition["reason"].text();
    return core::VpaCondition{reason == fault.type ? "" : reason, condition["message"].text()};
  }
  return std::nullopt;
}

VpaFacts::Mode ModeOf(const Object& vpa) {
  const absl::string_view mode = vpa.json["spec"]["updatePolicy"]["updateMode"].text();
  if (mode == "Initial") return VpaFacts::Mode::kInitial;
  const bool updates = mode.empty() || mode == "Recreate" || mode == "Auto" ||
                       mode == "InPlaceOrRecreate" || mode == "InPlace";
  return updates ? VpaFacts::Mode::kUpdating : VpaFacts::Mode::kPassive;
}

void ReadUpdatePolicy(const Field& policy, VpaFacts& facts) {
  facts.min_replicas = policy["minReplicas"].Int32();
  for (const Field& field : policy["evictionRequirements"].Items()) {
    core::EvictionRequirement& requirement = facts.eviction_requirements.emplace_back();
    requirement.change = field["changeRequirement"].String();
    for (const Field& name : field["resources"].Items()) {
      for (const core::Resource resource : core::kResources) {
        if (name.String() == KeyOf(resource)) requirement.resources[resource] = true;
      }
    }
  }
}

core::PerResource<core::Amount> ReadAmounts(const Field& list) {
  return {ReadCount(list["cpu"], Scale::kMilli), ReadCount(list["memory"], Scale::kOne)};
}

void ReadRecommendations(const Field& list, VpaFacts& facts) {
  for (const Field& entry : list.Items()) {
    const auto [position, first] = facts.containers.try_emplace(entry["containerName"].String());
    if (!first) continue;
    core::VpaContainer& container = position->second;
    container.target = ReadAmounts(entry["target"]);
    container.lower_bound = ReadAmounts(entry["lowerBound"]);
    container.upper_bound = ReadAmounts(entry["upperBound"]);
    container.uncapped_target = ReadAmounts(entry["uncappedTarget"]);
  }
}

std::string SettingText(const Json& setting) {
  std::string value(setting.text());
  if (setting.is_container()) setting.AppendTo(value);
  return absl::StrCat(Echo(setting.key()), ": ", Echo(value));
}

void FindUninheritedKeys(const Json& list, VpaFacts& facts) {
  absl::flat_hash_map<absl::string_view, const Json*> policies;
  for (const Json& policy : list.children()) {
    const auto entry = policies.try_emplace(policy["containerName"].text(), &policy).first;
    if (entry->first == "*") entry->second = &policy;
  }
  const auto wildcard = policies.find("*");
  if (wildcard == policies.end()) return;
  size_t keys = 0;
  for (const Json& setting : wildcard->second->children()) {
    if (setting.key() == "mode" || setting.type() == Json::Type::kNull) continue;
    if (++keys > kMaxWildcardKeys) return;
    const std::string text = SettingText(setting);
    for (auto& [name, container] : facts.containers) {
      const auto found = policies.find(name);
      if (found == policies.end()) continue;
      const Json& own = *found->second;
      if (own["mode"].text() == "Off" || own[setting.key()].type() != Json::Type::kNull) continue;
      container.not_inherited.push_back(text);
    }
  }
}

std::string ControllerOf(const Object& workload) {
  for (const Json& owner : workload.json["metadata"]["ownerReferences"].children()) {
    if (owner["controller"].text() != "true") continue;
    return absl::StrCat(Echo(owner["kind"].text()), "/", Echo(owner["name"].text()));
  }
  return "";
}

}  // namespace

bool ReportsFault(const Object& vpa) {
  return std::ranges::any_of(
      kFaults, [&vpa](const Fault& fault) { return FindFault(vpa, fault).has_value(); });
}

absl::StatusOr<VpaFacts> ReadVpaFacts(const Object& vpa, const Subject& subject,
                                      bool gives_values) {
  VpaFacts facts;
  facts.gives_values = gives_values;
  if (&vpa == subject.vpa && &vpa == subject.acting_vpa) facts.mode = ModeOf(vpa);
  for (const Fault& fault : kFaults) facts.*fault.fact = FindFault(vpa, fault);
  if (subject.workload != nullptr) facts.workload_owner = ControllerOf(*subject.workload);

  Reading reading(vpa);
  const Field root = reading.root();
  const bool updating = facts.mode == VpaFacts::Mode::kUpdating;
  if (updating) ReadUpdatePolicy(root["spec"]["updatePolicy"], facts);
  if (updating || gives_values) {
    ReadRecommendations(root["status"]["recommendation"]["containerRecommendations"], facts);
  }
  if (!reading.ok()) return reading.status();
  if (gives_values) {
    FindUninheritedKeys(vpa.json["spec"]["resourcePolicy"]["containerPolicies"], facts);
  }
  return facts;
}

}  // namespace kverdict::kube::restrictions
