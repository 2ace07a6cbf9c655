// What the VerticalPodAutoscaler does by itself, and why it may leave the pods alone. No note
// promises an update: the updater's flags, disruption budgets and rate limits are not in a dump.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "decisions/restrictions/core/facts/vpa_facts.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"
#include "values/interruption.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

// The defaults of the updater's flags.
constexpr int32_t kMinReplicas = 2;
constexpr absl::Duration kLongLived = absl::Hours(12);
constexpr double kMinDistance = 0.1;

constexpr size_t kMaxListed = 6;

void Note(Evaluation& run, Entry entry) {
  entry.effect = v1::RESTRICTION_EFFECT_NOTE;
  entry.origin = run.VpaOrigin();
  run.ledger.Add(std::move(entry));
}

absl::string_view VpaName(const Evaluation& run) {
  return OriginOr(run.VpaOrigin(), "the VerticalPodAutoscaler");
}

std::string ListSome(std::vector<std::string> items) {
  if (items.size() > kMaxListed) {
    items.resize(kMaxListed);
    items.emplace_back("and more");
  }
  return absl::StrJoin(items, "; ");
}

// A container of a live pod for which there is a target, as the updater sees it.
struct Targeted {
  absl::string_view name;
  PerResource<Amount> requests;
  const VpaContainer* vpa = nullptr;
};

std::vector<Targeted> TargetedIn(const RunningPod& pod, const VpaFacts& vpa) {
  std::vector<Targeted> targeted;
  for (const RunningContainer& container : pod.containers) {
    const auto found = vpa.containers.find(container.name);
    if (container.in_init_list() || found == vpa.containers.end()) continue;
    if (found->second.target == PerResource<Amount>()) continue;
    const Values values = container.in_force.value_or(container.spec);
    targeted.push_back(
        {container.name, {values[kCpuRequest], values[kMemoryRequest]}, &found->second});
  }
  return targeted;
}

bool IsOffTarget(const Targeted& container) {
  return std::ranges::any_of(kResources, [&](Resource resource) {
    const Amount target = container.vpa->target[resource];
    return target && container.requests[resource] != target;
  });
}

bool IsWithinBounds(const Targeted& container) {
  return std::ranges::all_of(kResources, [&](Resource resource) {
    if (!container.vpa->target[resource]) return true;
    const Amount request = container.requests[resource];
    return request && *request >= container.vpa->lower_bound[resource].value_or(0) &&
           *request <= container.vpa->upper_bound[resource].value_or(kMaxQuantity);
  });
}

// In doubles, as the updater computes it.
double Distance(const std::vector<Targeted>& containers) {
  double distance = 0;
  for (const Resource resource : kResources) {
    double requests = 0;
    double targets = 0;
    for (const Targeted& container : containers) {
      const Amount target = container.vpa->target[resource];
      if (!target) continue;
      requests += static_cast<double>(container.requests[resource].value_or(0));
      targets += static_cast<double>(*target);
    }
    distance += std::abs(requests - targets) / std::max(requests, 1.0);
  }
  return distance;
}

bool IsSettled(const RunningPod& pod, const std::vector<Targeted>& containers, absl::Time now) {
  const auto killed = [](const RunningContainer& container) {
    return container.last_ended_by_oom_kill && !container.in_init_list();
  };
  if (!std::ranges::all_of(containers, IsWithinBounds)) return false;
  if (std::ranges::any_of(pod.containers, killed)) return false;
  const bool young = !pod.start_time || now < *pod.start_time + kLongLived;
  return young || Distance(containers) < kMinDistance;
}

bool Meets(const Targeted& container, const EvictionRequirement& requirement) {
  return std::ranges::any_of(kResources, [&](Resource resource) {
    if (!requirement.resources[resource]) return false;
    const int64_t target = container.vpa->target[resource].value_or(0);
    const int64_t request = container.requests[resource].value_or(0);
    return (requirement.change == "TargetHigherThanRequests" && target > request) ||
           (requirement.change == "TargetLowerThanRequests" && target < request);
  });
}

bool IsAdmitted(const Targeted& container, const VpaFacts& vpa) {
  return !container.requests[kCpu] || !container.requests[kMemory] ||
         std::ranges::all_of(vpa.eviction_requirements, [&](const EvictionRequirement& each) {
           return Meets(container, each);
         });
}

std::string BoundsText(const VpaContainer& vpa, Resource resource) {
  const Amount lower = vpa.lower_bound[resource];
  const Amount upper = vpa.upper_bound[resource];
  if (!lower && !upper) return "no bounds";
  return absl::StrCat("bounds ", ValueText(RequestOf(resource), lower.value_or(0)),
                      upper ? " to " + ValueText(RequestOf(resource), upper) : " and up");
}

void NoteWithinBounds(Evaluation& run, const VpaFacts& vpa, const RunningPod& sample) {
  std::vector<std::string> requests;
  for (const Targeted& container : TargetedIn(sample, vpa)) {
    for (const Resource resource : kResources) {
      if (!container.vpa->target[resource]) continue;
      requests.push_back(absl::StrCat(
          NameOf(resource), " ", ValueText(RequestOf(resource), container.requests[resource]),
          " for ", Quoted(container.name), ", with ", BoundsText(*container.vpa, resource)));
    }
  }
  std::string message = absl::StrCat(
      "The pods' requests are not the target of ", VpaName(run),
      ", but they lie within its bounds. By default its updater leaves such a pod until it is both "
      "12 hours old and 10% off the target.");
  if (!requests.empty()) {
    absl::StrAppend(&message, " Pod ", Echo(sample.name), " requests ",
                    ListSome(std::move(requests)), ".");
  }
  Note(run, {.rule = rule::kVpaWithinBounds, .message = std::move(message)});
}

void NoteEvictionRequirements(Evaluation& run, const VpaFacts& vpa) {
  std::vector<std::string> requirements;
  requirements.reserve(vpa.eviction_requirements.size());
  for (const EvictionRequirement& each : vpa.eviction_requirements) {
    std::vector<absl::string_view> resources;
    for (const Resource resource : kResources) {
      if (each.resources[resource]) resources.emplace_back(KeyOf(resource));
    }
    requirements.push_back(
        absl::StrCat(Echo(each.change), " for ",
                     resources.empty() ? "no resource" : absl::StrJoin(resources, " or ")));
  }
  Note(run, {.rule = rule::kVpaEvictionRequirements,
             .message = absl::StrCat(VpaName(run),
                                     " leaves the running pods off its target, because none meets "
                                     "all its evictionRequirements: ",
                                     ListSome(std::move(requirements)), ".")});
}

void NotePodsLeftAlone(Evaluation& run, const VpaFacts& vpa) {
  bool any_off_target = false;
  bool all_settled = true;
  bool any_admitted = false;
  const RunningPod* sample = nullptr;
  for (const RunningPod& pod : run.pods) {
    if (Interrupted(pod.containers.size() * (1 + vpa.eviction_requirements.size()))) return;
    const std::vector<Targeted> containers = TargetedIn(pod, vpa);
    any_off_target |= std::ranges::any_of(containers, IsOffTarget);
    all_settled &= IsSettled(pod, containers, run.now);
    any_admitted |= std::ranges::any_of(
        containers, [&vpa](const Targeted& each) { return IsAdmitted(each, vpa); });
    if (sample == nullptr || pod.name == vpa.sample_pod) sample = &pod;
  }
  if (sample == nullptr || !any_off_target) return;
  if (all_settled) NoteWithinBounds(run, vpa, *sample);
  if (!any_admitted) NoteEvictionRequirements(run, vpa);
}

void NoteTooFewReplicas(Evaluation& run, const VpaFacts& vpa) {
  const int32_t replicas = run.request.replicas();
  const int32_t least = vpa.min_replicas.value_or(kMinReplicas);
  if (replicas == 0 || replicas >= least) return;
  Note(run, {.rule = rule::kVpaTooFewReplicas,
             .threshold = absl::StrCat(least),
             .message = absl::StrCat(
                 "The workload has ", Counted(replicas, "replica"), ", and by default ",
                 VpaName(run), " updates no running pod of a workload with fewer than ", least,
                 vpa.min_replicas ? " (its minReplicas)." : " (it sets no minReplicas).")});
}

void NoteCappedTarget(Evaluation& run, const Container& container, const VpaContainer& vpa,
                      Resource resource) {
  const Amount target = vpa.target[resource];
  const Amount uncapped = vpa.uncapped_target[resource];
  if (!target || uncapped <= target) return;
  const Field field = RequestOf(resource);
  const bool by_policy = container.vpa_max[resource] == target;
  Note(run, {.rule = rule::kVpaTargetCapped,
             .container = container.name(),
             .resource = ToProto(field),
             .threshold = AmountText(resource, target),
             .message = absl::StrCat(VpaName(run), " would recommend a ", NameOf(field), " of ",
                                     ValueText(field, uncapped), " for ", NameOf(container),
                                     by_policy ? ", but maxAllowed caps its target at "
                                               : ", but its target is capped at ",
                                     ValueText(field, target), "."),
             .remedy = by_policy ? "Raise maxAllowed in spec.resourcePolicy.containerPolicies, or "
                                   "make the container use less."
                                 : ""});
}

void NoteOwnValues(Evaluation& run, const VpaFacts& vpa) {
  for (const Container& container : run.containers) {
    const auto found = vpa.containers.find(container.name());
    if (found == vpa.containers.end()) continue;
    const VpaContainer& own = found->second;
    for (const Resource resource : kResources) NoteCappedTarget(run, container, own, resource);
    if (own.not_inherited.empty()) continue;
    Note(run, {.rule = rule::kVpaNamedPolicy,
               .container = container.name(),
               .message = absl::StrCat(VpaName(run), " has a policy for ", NameOf(container),
                                       ", which inherits nothing from that for \"*\". So it lacks ",
                                       ListSome(own.not_inherited), ".")});
  }
}

void NoteCondition(Evaluation& run, const Rule& rule, const std::optional<VpaCondition>& condition,
                   absl::string_view state, absl::string_view more = "",
                   absl::string_view remedy = "") {
  if (!condition) return;
  std::string message = absl::StrCat(VpaName(run), " reports ", state);
  if (!condition->reason.empty()) absl::StrAppend(&message, " (", Echo(condition->reason), ")");
  if (!condition->message.empty()) absl::StrAppend(&message, ": ", Quoted(condition->message));
  absl::StrAppend(&message, ".", more);
  Note(run, {.rule = rule, .message = std::move(message), .remedy = remedy});
}

void NoteConditions(Evaluation& run, const VpaFacts& vpa) {
  const bool owned = !vpa.workload_owner.empty();
  NoteCondition(
      run, rule::kVpaConfigUnsupported, vpa.config_unsupported, "ConfigUnsupported",
      owned ? absl::StrCat(" The workload is controlled by ", vpa.workload_owner, ".") : "",
      owned ? "If that owner has a scale subresource, name it in spec.targetRef: the "
              "autoscaler takes only the topmost such controller."
            : "");
  NoteCondition(run, rule::kVpaNoPodsMatched, vpa.no_pods_matched, "NoPodsMatched");
  NoteCondition(run, rule::kVpaLowConfidence, vpa.low_confidence, "LowConfidence");
  NoteCondition(run, rule::kVpaNoRecommendation, vpa.no_recommendation,
                "RecommendationProvided=False");
}

}  // namespace

void AddVpaNotes(Evaluation& run) {
  const bool initial = run.vpa != nullptr && run.vpa->mode == VpaFacts::Mode::kInitial;
  if (run.request.vpa_applies_changes()) {
    Note(run, {.rule = rule::kVpaAppliesChanges,
               .message = absl::StrCat("New pods get the values of ", VpaName(run),
                                       initial ? "" : ", and running ones may",
                                       ", whatever the template and these rules allow.")});
  }
  if (run.vpa == nullptr) return;
  if (initial) {
    Note(run, {.rule = rule::kVpaInitialOnly,
               .message = absl::StrCat("The updateMode of ", VpaName(run),
                                       " is Initial, so a running pod keeps its values until "
                                       "something else replaces it.")});
  }
  if (run.vpa->mode == VpaFacts::Mode::kUpdating) {
    NoteTooFewReplicas(run, *run.vpa);
    NotePodsLeftAlone(run, *run.vpa);
  }
  if (run.vpa->gives_values) NoteOwnValues(run, *run.vpa);
  NoteConditions(run, *run.vpa);
}

}  // namespace kverdict::restrictions
