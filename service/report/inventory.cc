#include "report/inventory.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/part.h"
#include "decisions/registry.h"
#include "library/kinds.h"
#include "values/text.h"

namespace kverdict::report {
namespace {

constexpr size_t kOtherKindsListed = 30;

bool IsRead(const KindCount& counted, const v1::DecideObjectsRequest& filters) {
  const bool asked = std::ranges::any_of(decisions::All(), [&filters](const auto* decision) {
    return decision->traits().on_request && IsWanted(*decision, filters);
  });
  const kube::ReadKinds& kinds = asked ? kube::AllReadKinds() : kube::AllReadKinds().usual();
  return !counted.kind.resource.empty() &&
         kinds.Find(counted.kind.group, counted.kind.kind) != nullptr;
}

bool BringsSubjects(const KindCount& counted) {
  return std::ranges::any_of(decisions::All(), [&counted](const decisions::Descriptor* decision) {
    return !decision->traits().on_request &&
           decision->traits().reader.BringsSubjects(counted.kind.group, counted.kind.kind);
  });
}

std::string CountText(const KindCount& counted) {
  const std::string& kind = counted.kind.kind;
  return absl::EndsWith(kind, "s") ? absl::StrCat(counted.count, " ", kind)
                                   : Counted(counted.count, kind);
}

std::vector<std::string> OtherKinds(const Circumstances& circumstances) {
  std::vector<std::string> kinds;
  for (const KindCount& counted : circumstances.objects) {
    if (IsRead(counted, circumstances.filters)) continue;
    const ObjectKind& kind = counted.kind;
    kinds.push_back(absl::StrCat(Echo(kind.kind), kind.group.empty() ? "" : ".", Echo(kind.group)));
  }
  if (kinds.size() > kOtherKindsListed) {
    kinds[kOtherKindsListed] = absl::StrCat("and ", kinds.size() - kOtherKindsListed, " more");
    kinds.resize(kOtherKindsListed + 1);
  }
  return kinds;
}

// What would turn the kinds that were passed over into an answer.
void SuggestSubjects(const Circumstances& circumstances, Emptiness& emptiness) {
  const auto has = [&circumstances](auto matches) {
    return std::ranges::any_of(circumstances.objects,
                               [&](const KindCount& counted) { return matches(counted.kind); });
  };
  const auto is_further = [](const ObjectKind& kind) {
    return std::ranges::any_of(causes::Parts(), [&kind](const causes::Part& part) {
      return std::ranges::any_of(part.subject_kinds, [&kind](const kube::Kind& each) {
        return each.group == kind.group && each.name == kind.kind;
      });
    });
  };
  if (!IsWanted(*decisions::Find(v1::DECISION_MACHINE_PHASE), circumstances.filters)) return;
  if (has(is_further)) {
    emptiness.reasons.push_back(
        {"Hint", circumstances.filters.all_subjects()
                     ? "A MachineSet, MachineDeployment or control plane is a subject only while "
                       "its status shows it short of replicas."
                     : "--all-subjects also decides Gardener's Machines, MachinePools, and "
                       "MachineSets, MachineDeployments and control planes that lack replicas."});
  }
  if (!circumstances.live_scope.empty() ||
      has([](const ObjectKind& kind) { return kind.kind == "Machine"; })) {
    return;
  }
  const bool has_nodes =
      has([](const ObjectKind& kind) { return kind.group.empty() && kind.kind == "Node"; });
  Note note = {.label = "Hint",
               .text = "Nodes and the objects around a Machine are explained through that Machine.",
               .remedy = "Add the Machines from the cluster that manages them:"};
  for (const absl::string_view group :
       {"cluster.x-k8s.io", "machine.openshift.io", "machine.sapcloud.io"}) {
    if (!has([group](const ObjectKind& kind) { return absl::EndsWith(kind.group, group); }))
      continue;
    note.commands.push_back(
        MakeCommand(absl::StrCat("kubectl get machines.", group, " -A -o yaml")));
  }
  if (note.commands.empty() && has_nodes) {
    note.commands.push_back(MakeCommand("kubectl get machines -A -o yaml"));
  }
  if (!note.commands.empty()) emptiness.reasons.push_back(std::move(note));
}

}  // namespace

std::vector<std::string> ObjectsRead(const Circumstances& circumstances) {
  std::vector<KindCount> counts = circumstances.objects;
  std::erase_if(counts,
                [&](const KindCount& counted) { return !IsRead(counted, circumstances.filters); });
  std::ranges::stable_sort(counts, {}, [](const KindCount& counted) {
    return BringsSubjects(counted) ? 0 : counted.kind.kind == "Node" ? 1 : 2;
  });
  std::vector<std::string> parts;
  for (const KindCount& counted : counts) {
    const auto namesake = [&](const KindCount& other) {
      return other.kind.kind == counted.kind.kind;
    };
    const bool ambiguous =
        !counted.kind.group.empty() && std::ranges::count_if(counts, namesake) > 1;
    parts.push_back(CountText(counted) + (ambiguous ? " of " + counted.kind.group : ""));
  }
  for (const WorkloadObjects& workload : circumstances.workload_objects) {
    for (const KindCount& counted : workload.counts) {
      if (counted.kind.kind != "Node" || !IsRead(counted, circumstances.filters)) continue;
      parts.push_back(absl::StrCat(CountText(counted), " of the workload cluster",
                                   workload.cluster.empty() ? "" : " ", workload.cluster));
    }
  }
  if (parts.empty()) parts.emplace_back("no object that a decision reads");
  return parts;
}

Emptiness ExplainEmptiness(const Circumstances& circumstances) {
  Emptiness emptiness = {.skipped_kinds = OtherKinds(circumstances)};
  const auto add = [&emptiness](std::string label, absl::string_view text) {
    if (!text.empty()) emptiness.reasons.push_back({std::move(label), std::string(text)});
  };
  const v1::DecideObjectsRequest& filters = circumstances.filters;
  add("Subjects were looked for only in the namespace", absl::StrJoin(filters.namespaces(), ", "));
  add("Subjects were looked for only by the name", absl::StrJoin(filters.names(), ", "));
  for (const decisions::Descriptor* decision : decisions::All()) {
    if (!IsWanted(*decision, filters)) continue;
    add(absl::StrCat(decision->traits().name, " needs"), decision->traits().needs);
  }
  for (const KindCount& counted : circumstances.objects) {
    if (counted.kind.kind != "ClusterClass" || counted.kind.group != "cluster.x-k8s.io") continue;
    if (IsWanted(*decisions::Find(v1::DECISION_POLICY), filters)) continue;
    add("Note",
        "The health checks inside a ClusterClass are not evaluated. Export the "
        "MachineHealthChecks that the cluster made from it, or review the class with kverdict "
        "lint.");
  }
  SuggestSubjects(circumstances, emptiness);
  return emptiness;
}

}  // namespace kverdict::report
