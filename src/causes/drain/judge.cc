#include "causes/drain/judge.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "causes/drain/rules.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes::drain {
namespace {

namespace rule = rules::drain;

// Past this many the API server refuses evictions until the disruption controller catches up.
constexpr size_t kMaxUnconfirmedEvictions = 2000;
constexpr const Rule* kEvictable = nullptr;

void Note(const Gap& gap, Verdict& verdict) {
  const auto of_same_kind = [&](const Gap& known) { return known.kind == gap.kind; };
  if (std::none_of(verdict.gaps.begin(), verdict.gaps.end(), of_same_kind)) {
    verdict.gaps.push_back(gap);
  }
}

template <typename... Words>
Verdict Only(const Rule& rule, const kube::Object* about, const Words&... words) {
  return {.rule = &rule, .clause = absl::StrCat(words...), .about = about};
}

std::optional<Verdict> JudgeMachine(const Facts& facts) {
  const bool drain = facts.step == Step::kDrain;
  const absl::string_view node = Echo(facts.node_name);
  const std::optional<absl::Time> end = facts.timeout.end();

  if (facts.node_gone) return Only(rule::kSkipped, nullptr, "Node ", node, " is gone");
  if (!facts.excluding_annotation.empty()) {
    return Only(rule::kSkipped, nullptr, "the Machine has the annotation ",
                facts.excluding_annotation);
  }
  if (drain && facts.going_cluster != nullptr) {
    return Only(rule::kSkipped, facts.going_cluster, facts.going_cluster->Describe(),
                " is being deleted");
  }
  if (!drain && facts.node_unreachable) {
    return Only(rule::kSkipped, facts.node, "Node ", node, " is unreachable");
  }
  if (end && facts.now >= *end) {
    return Only(rule::kTimedOut, facts.node, "its timeout of ", DurationText(facts.timeout.length),
                " ran out at ", TimeText(*end));
  }
  if (node.empty()) return Only(rule::kUnobserved, nullptr, "the Machine names no Node");
  if (facts.node == nullptr) {
    return Only(rule::kUnobserved, nullptr, "the input does not show Node ", node);
  }
  if (facts.several_clusters) {
    return Only(rule::kUnobserved, facts.node, "the input has the Nodes of several clusters, so ",
                "it does not tell what belongs to Node ", node);
  }
  if (drain && !facts.has_pods) {
    return Only(rule::kUnobserved, facts.node, "the input has no Pod on Node ", node);
  }
  if (facts.cordoned_peer != nullptr) {
    return Only(rule::kControlPlaneCordoned, facts.cordoned_peer, "control plane Node ",
                Echo(facts.cordoned_peer->name),
                " is cordoned, and OpenShift drains only one at a time");
  }
  return std::nullopt;
}

bool AsksToBeAwaited(absl::string_view label) {
  std::string joined(label);
  if (const size_t hyphen = joined.find('-'); hyphen != std::string::npos) joined.erase(hyphen, 1);
  return absl::EqualsIgnoreCase(joined, "waitcompleted");
}

Treatment TreatmentOf(const Pod& pod, const Facts& facts) {
  if (facts.node_unreachable && pod.grace_ends && facts.now >= *pod.grace_ends + kUnreachableWait) {
    return {.behavior = Behavior::kSkip};
  }
  if (pod.of_daemon_set && !pod.finished()) {
    return {.behavior = Behavior::kSkip, .unknown = pod.daemon_set_unseen};
  }
  if (pod.mirror || absl::EqualsIgnoreCase(pod.drain_label, "skip")) {
    return {.behavior = Behavior::kSkip};
  }
  if (AsksToBeAwaited(pod.drain_label)) return {.behavior = Behavior::kAwait};
  return pod.by_rule;
}

// `spent` counts the evictions that this budget has granted to the Node's earlier Pods.
const Rule* JudgeBudget(const Pod& pod, const Budget& budget, int32_t& spent) {
  const bool enough_healthy = budget.healthy >= budget.desired && budget.desired > 0;
  if (!pod.ready && (budget.always_allows_unready || enough_healthy)) return kEvictable;
  if (budget.sync_failure) return &rule::kBudgetFailed;
  if (!budget.has_status || budget.status_lags ||
      budget.unconfirmed_evictions > kMaxUnconfirmedEvictions) {
    return &rule::kBudgetStale;
  }
  if (budget.allowed > spent) {
    ++spent;
    return kEvictable;
  }
  if (budget.allowed > 0) return &rule::kBudgetPaced;
  if (budget.desired >= budget.expected) return &rule::kBudgetNever;
  return pod.ready ? &rule::kBudgetExhausted : &rule::kPodUnready;
}

// What keeps the controller from asking for the Pod's eviction. Null if nothing does.
const Rule* JudgeTurn(const Pod& pod, const Treatment& treatment, int32_t current_order,
                      const Facts& facts) {
  if (treatment.behavior == Behavior::kDrain && pod.grace_ends) {
    if (facts.now < *pod.grace_ends || facts.node_unreachable) return &rule::kPodTerminating;
    return pod.finalizers.empty() ? &rule::kPodOverdue : &rule::kPodFinalizers;
  }
  if (treatment.order > current_order) return &rule::kLater;
  if (treatment.behavior == Behavior::kAwait) return &rule::kPodAwaited;
  return nullptr;
}

using Spent = absl::flat_hash_map<const Budget*, int32_t>;

// What the API server answers when it is asked.
const Rule* JudgeEviction(const Pod& pod, Spent& spent, Verdict& verdict) {
  const std::vector<const Budget*>& budgets = pod.cover.budgets;
  if (pod.terminating_namespace != nullptr) return &rule::kNamespaceTerminating;
  if (pod.finished() || pod.phase == "Pending") return kEvictable;
  if (budgets.size() > 1) return &rule::kSeveralBudgets;
  if (pod.cover.unreadable != nullptr) {
    Note(*pod.cover.unreadable, verdict);
    return nullptr;
  }
  if (pod.refusal_unseen) Note(*pod.refusal_unseen, verdict);
  return budgets.empty() ? kEvictable : JudgeBudget(pod, *budgets[0], spent[budgets[0]]);
}

void JudgePods(const Facts& facts, Verdict& verdict) {
  for (const Gap& gap : facts.pod_gaps) Note(gap, verdict);
  std::vector<Hold> leaving;
  int32_t current_order = std::numeric_limits<int32_t>::max();
  for (const Pod& pod : facts.pods) {
    Treatment treatment = TreatmentOf(pod, facts);
    if (treatment.unknown) {
      Note(*treatment.unknown, verdict);
    } else if (treatment.behavior != Behavior::kSkip) {
      current_order = std::min(current_order, treatment.order);
      leaving.push_back({.pod = &pod, .treatment = std::move(treatment)});
    }
  }
  Spent spent;
  for (Hold& hold : leaving) {
    hold.rule = JudgeTurn(*hold.pod, hold.treatment, current_order, facts);
    if (hold.rule == nullptr) hold.rule = JudgeEviction(*hold.pod, spent, verdict);
    if (hold.rule != nullptr) verdict.holds.push_back(std::move(hold));
  }
}

void JudgeVolumes(const Facts& facts, Verdict& verdict) {
  // The claims of Pods that stay. An excuse may rest on a gap, unless another Pod confirms it.
  absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>, std::optional<Gap>> excuses;
  for (const Pod& pod : facts.pods) {
    const Treatment treatment = TreatmentOf(pod, facts);
    if (treatment.behavior != Behavior::kSkip && !treatment.unknown) continue;
    for (const absl::string_view claim : pod.claims) {
      const auto key = std::make_pair(kube::NamespaceOrDefault(pod.object->namespace_name), claim);
      const auto entry = excuses.try_emplace(key, treatment.unknown).first;
      if (!treatment.unknown) entry->second.reset();
    }
  }
  for (const Volume& volume : facts.volumes) {
    const auto excuse = excuses.find(std::make_pair(volume.claim_namespace, volume.claim));
    if (volume.claim.empty() || excuse == excuses.end()) {
      verdict.volumes.push_back(&volume);
    } else if (const std::optional<Gap>& gap = excuse->second) {
      Note(*gap, verdict);
    }
  }
  if (facts.volumes.empty()) return;
  for (const Gap& gap : facts.pod_gaps) Note(gap, verdict);
}

}  // namespace

Verdict Judge(const Facts& facts) {
  if (std::optional<Verdict> only = JudgeMachine(facts)) return *std::move(only);
  Verdict verdict;
  if (facts.step == Step::kDrain) {
    JudgePods(facts, verdict);
  } else {
    JudgeVolumes(facts, verdict);
  }
  if (verdict.volumes.empty()) {
    for (const Gap& gap : facts.gaps) Note(gap, verdict);
  }
  return verdict;
}

}  // namespace kverdict::causes::drain
