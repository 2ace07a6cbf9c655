#include "causes/drain/wording.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/drain/rules.h"
#include "causes/quote.h"
#include "causes/scene.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes::drain {
namespace {

namespace rule = rules::drain;
using absl::StrCat;
using kube::Object;

std::string NameOf(const Object& object) {
  return StrCat(Echo(kube::NamespaceOrDefault(object.namespace_name)), "/", Echo(object.name));
}

std::string InNamespaceOf(const Object& object) {
  return StrCat(" -n ", ShellWord(Echo(kube::NamespaceOrDefault(object.namespace_name))));
}

// In this form not even a name that starts with a dash is a flag.
std::string Resource(absl::string_view type, const Object& object) {
  return ShellWord(StrCat(type, "/", Echo(object.name)));
}

std::string Kubectl(absl::string_view verb, absl::string_view type, const Object& object) {
  return StrCat("kubectl ", verb, " ", Resource(type, object), InNamespaceOf(object));
}

std::string AllowUnready(const Budget& budget) {
  return StrCat(Kubectl("patch", "pdb", *budget.object),
                R"( --type merge -p '{"spec":{"unhealthyPodEvictionPolicy":"AlwaysAllow"}}')");
}

// A clause in two halves, between which the Pods are named.
struct Cause {
  std::string before;
  std::string after;
  Wording rest = {};
};

Cause WordDeleted(const Hold& hold, const Facts& facts) {
  const Pod& pod = *hold.pod;
  const absl::Time ends = pod.grace_ends.value_or(facts.now);
  if (hold.rule == &rule::kPodTerminating) {
    if (!facts.node_unreachable)
      return {"the grace period of ", StrCat(" ends at ", TimeText(ends))};
    return {"the Node is unreachable, so the wait for ",
            StrCat(" ends at ", TimeText(ends + kUnreachableWait))};
  }
  const std::string late = StrCat(", ", Age(ends, facts.now), " past the grace period");
  Cause cause = {"the kubelet has not confirmed the end of ", late};
  cause.rest.commands.push_back(Kubectl("describe", "pod", *pod.object));
  if (hold.rule == &rule::kPodOverdue) {
    cause.rest.commands.push_back(KubectlOn("describe", *facts.node));
  } else {
    const bool one = pod.finalizers.size() == 1;
    cause.before = StrCat(one ? "the finalizer " : "the finalizers ", NameSome(pod.finalizers),
                          one ? " keeps " : " keep ");
  }
  return cause;
}

Cause WordTurn(const Hold& hold) {
  const Pod& pod = *hold.pod;
  const Object* by = hold.treatment.rule;
  Cause cause;
  if (by != nullptr) cause.rest.related.push_back(by);
  if (hold.rule == &rule::kLater) {
    cause.before = by == nullptr ? "Pods of a lower order go before "
                                 : StrCat(by->Describe(), " puts other Pods before ");
    cause.after = StrCat(" (order ", hold.treatment.order, ")");
    return cause;
  }
  cause.before = StrCat(by == nullptr ? "the label cluster.x-k8s.io/drain" : by->Describe(),
                        " makes the drain wait for ");
  cause.after = pod.finished() ? " to be deleted, though finished" : " to finish and be deleted";
  if (pod.finished() && !pod.grace_ends) {
    cause.rest.remedy = "Nothing evicts it. Save what you need of its log, then delete it.";
    cause.rest.commands.push_back(Kubectl("delete", "pod", *pod.object));
  } else {
    cause.rest.commands.push_back(Kubectl("describe", "pod", *pod.object));
  }
  return cause;
}

Cause WordNamespace(const Object& its_namespace) {
  Cause cause = {
      StrCat(its_namespace.Describe(), " is being deleted, so it allows no eviction of "), ""};
  cause.rest.related.push_back(&its_namespace);
  cause.rest.commands.push_back(KubectlOn("describe", its_namespace));
  return cause;
}

Cause WordSeveralBudgets(const Pod& pod) {
  Cause cause;
  std::vector<std::string> names;
  names.reserve(pod.cover.budgets.size());
  std::string command = "kubectl get";
  for (const Budget* budget : pod.cover.budgets) {
    names.push_back(NameOf(*budget->object));
    cause.rest.related.push_back(budget->object);
    absl::StrAppend(&command, " ", Resource("pdb", *budget->object));
  }
  cause.before = StrCat(names.size() == kMaxNamed ? "at least the " : "", "PodDisruptionBudgets ",
                        NameSome(std::vector<absl::string_view>(names.begin(), names.end())),
                        names.size() == 2 ? " both" : " all", " cover ");
  cause.after = ", and a Pod under more than one is never evicted";
  cause.rest.commands.push_back(StrCat(command, InNamespaceOf(*pod.object), " -o yaml"));
  return cause;
}

absl::string_view WhyStale(const Budget& budget) {
  if (!budget.has_status) return "it has no status";
  return budget.status_lags ? "its status is older than its spec"
                            : "too many of its evictions are unconfirmed";
}

std::string Numbers(const Budget& budget) {
  return StrCat(budget.healthy, " of ", budget.expected, " healthy, ", budget.desired, " needed");
}

void WordNever(const Pod& pod, const Budget& budget, Cause& cause) {
  Wording& rest = cause.rest;
  rest.commands.push_back(Kubectl("edit", "pdb", *budget.object));
  if (budget.expected <= 0) {
    cause.after = ", as it counts no Pod";
    rest.remedy =
        "Give the budget a whole number as minAvailable: its other forms count only "
        "Pods whose owner can be scaled.";
    return;
  }
  std::string setting;
  if (!budget.max_unavailable.empty()) {
    setting = StrCat("maxUnavailable ", Echo(budget.max_unavailable), ": ");
    rest.remedy = "Raise the budget's maxUnavailable, so that one Pod may be down.";
  } else if (!budget.min_available.empty()) {
    setting = StrCat("minAvailable ", Echo(budget.min_available), ": ");
    rest.remedy = budget.min_available == "100%"
                      ? "Lower the budget's minAvailable, so that one Pod may be down."
                      : "Add replicas or lower the budget's minAvailable, so that one Pod may be "
                        "down.";
  }
  cause.after = StrCat(", even with every Pod ready (", setting, Numbers(budget), ")");
  if (pod.ready) return;
  rest.remedy =
      "The Pod is not ready anyway, so let the budget give up such Pods. For the next "
      "drain, add replicas or relax the budget.";
  rest.commands.insert(rest.commands.begin(), AllowUnready(budget));
}

void WordExhausted(const Budget& budget, kube::Objects unhealthy, Cause& cause) {
  cause.after = StrCat(" (", Numbers(budget), ")");
  if (unhealthy.empty()) {
    cause.after += ", and the input does not show which of its Pods are down";
    cause.rest.remedy =
        "See whether replicas are missing or not ready; the drain goes on by "
        "itself once they are back.";
    cause.rest.commands.push_back(
        StrCat("kubectl get pods", InNamespaceOf(*budget.object), " -o wide"));
    return;
  }
  const kube::Objects named = unhealthy.subspan(0, kMaxNamed);
  const auto name = [](std::string* out, const Object* pod) { out->append(NameOf(*pod)); };
  absl::StrAppend(&cause.after, " while ", absl::StrJoin(named, ", ", name));
  if (unhealthy.size() > named.size()) {
    absl::StrAppend(&cause.after, " and ", unhealthy.size() - named.size(), " more");
  }
  cause.after += unhealthy.size() == 1 ? " is down" : " are down";
  cause.rest.related.insert(cause.rest.related.end(), named.begin(), named.end());
  cause.rest.commands.push_back(Kubectl("describe", "pod", *named.front()));
}

Cause WordBudget(const Hold& hold, const Budget& budget, Workload& workload) {
  const std::string name = StrCat("PodDisruptionBudget ", NameOf(*budget.object));
  Cause cause = {StrCat(name, " allows no eviction of "), ""};
  cause.rest.related.push_back(budget.object);
  if (hold.rule == &rule::kBudgetNever) {
    WordNever(*hold.pod, budget, cause);
  } else if (hold.rule == &rule::kBudgetExhausted) {
    WordExhausted(budget, workload.UnhealthyUnder(budget), cause);
  } else if (hold.rule == &rule::kPodUnready) {
    cause.after = StrCat(", though not ready (", Numbers(budget), ")");
    cause.rest.commands.push_back(AllowUnready(budget));
  } else if (hold.rule == &rule::kBudgetPaced) {
    cause.before = StrCat(name, " allows ", Counted(budget.allowed, "eviction"), " for now, so ");
    cause.after = " must wait until the replacements are ready";
  } else {
    cause.after = budget.sync_failure
                      ? StrCat(", as it could not be computed: ", QuoteText(*budget.sync_failure))
                      : StrCat(", as ", WhyStale(budget));
    cause.rest.commands.push_back(Kubectl("describe", "pdb", *budget.object));
  }
  return cause;
}

Cause WordHold(const Hold& hold, const Facts& facts, Workload& workload) {
  const Rule* fired = hold.rule;
  if (fired == &rule::kPodTerminating || fired == &rule::kPodFinalizers ||
      fired == &rule::kPodOverdue) {
    return WordDeleted(hold, facts);
  }
  if (fired == &rule::kLater || fired == &rule::kPodAwaited) return WordTurn(hold);
  if (fired == &rule::kNamespaceTerminating) return WordNamespace(*hold.pod->terminating_namespace);
  if (fired == &rule::kSeveralBudgets) return WordSeveralBudgets(*hold.pod);
  return WordBudget(hold, *hold.pod->cover.budgets.front(), workload);
}

void AddOnce(const Object* object, std::vector<const Object*>& objects) {
  if (object != nullptr && std::find(objects.begin(), objects.end(), object) == objects.end()) {
    objects.push_back(object);
  }
}

}  // namespace

Wording WordHolds(absl::Span<const Hold* const> holds, const Facts& facts, Workload& workload) {
  struct Group {
    Cause cause;
    std::vector<absl::string_view> pods;
  };
  std::vector<Group> groups;
  std::vector<const Object*> related;
  for (const Hold* hold : holds.subspan(0, kMaxNamed)) {
    Cause cause = WordHold(*hold, facts, workload);
    for (const Object* object : cause.rest.related) AddOnce(object, related);
    AddOnce(hold->pod->object, related);
    auto group = std::find_if(groups.begin(), groups.end(), [&](const Group& each) {
      return each.cause.before == cause.before && each.cause.after == cause.after;
    });
    if (group == groups.end()) group = groups.insert(group, Group{std::move(cause), {}});
    group->pods.emplace_back(hold->pod->name);
  }

  // The first cause gives the next step.
  Wording wording = std::move(groups.front().cause.rest);
  wording.related = std::move(related);
  wording.clause = absl::StrJoin(groups, "; ", [](std::string* out, const Group& group) {
    absl::StrAppend(out, group.cause.before, NameSome(group.pods), group.cause.after);
  });
  if (holds.size() > kMaxNamed) {
    const auto more = static_cast<long long>(holds.size() - kMaxNamed);
    absl::StrAppend(&wording.clause, "; likewise ", Counted(more, "more Pod"));
  }
  return wording;
}

Wording WordVolumes(absl::Span<const Volume* const> volumes, const Facts& facts) {
  Wording wording;
  std::vector<std::string> names;
  names.reserve(volumes.size());
  for (const Volume* volume : volumes) {
    names.push_back(volume->claim.empty()
                        ? std::string(volume->name)
                        : StrCat("claim ", volume->claim_namespace, "/", volume->claim));
  }
  const Volume* telling = nullptr;  // The one whose attachment says most.
  for (const Volume* volume : volumes.subspan(0, kMaxNamed)) {
    AddOnce(volume->attachment, wording.related);
    AddOnce(volume->object, wording.related);
    if (volume->attachment == nullptr) continue;
    if (telling == nullptr || (telling->detach_error.empty() && !volume->detach_error.empty())) {
      telling = volume;
    }
  }
  AddOnce(facts.node, wording.related);
  wording.clause =
      StrCat("Node ", Echo(facts.node_name), " still has ",
             NameSome(std::vector<absl::string_view>(names.begin(), names.end())), " attached");
  wording.commands.push_back(
      StrCat(KubectlOn("get", *facts.node), " -o jsonpath='{.status.volumesInUse}'"));
  if (telling == nullptr) return wording;
  if (!telling->detach_error.empty()) {
    absl::StrAppend(&wording.clause, "; ", telling->attachment->Describe(), " reports ",
                    QuoteText(telling->detach_error));
  }
  wording.commands.push_back(
      StrCat("kubectl describe ", Resource("volumeattachment", *telling->attachment)));
  return wording;
}

}  // namespace kverdict::causes::drain
