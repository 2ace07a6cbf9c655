#include "cli/cluster_evidence.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "decisions/registry.h"
#include "input/documents.h"
#include "input/text.h"
#include "live/kubectl.h"
#include "objects/rules.h"
#include "terminal/terminal.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::cli {
namespace {

bool IsNode(const ObjectKind& kind) { return kind.group.empty() && kind.kind == "Node"; }

template <typename Predicate>
bool HoldsKind(const ObjectSet& objects, Predicate matches) {
  return std::ranges::any_of(objects.KindCounts(), [&matches](const KindCount& counted) {
    return !counted.kind.resource.empty() && matches(counted.kind);
  });
}

// Lists kinds of one cluster into one dump, each at most once.
class Lister {
 public:
  Lister(Kubectl kubectl, std::string cluster_name, Progress& progress, Findings& warnings)
      : kubectl_(std::move(kubectl)),
        cluster_name_(std::move(cluster_name)),
        progress_(progress),
        warnings_(warnings) {}

  absl::Status Discover() {
    progress_.Set("");  // kubectl may be asking for a password.
    absl::StatusOr<Kubectl::Served> served = kubectl_.Discover();
    if (!served.ok()) return InFile(cluster_name_, served.status());
    served_ = std::move(served->kinds);
    if (!served->complete) {
      registered_ = ListApiServices();
      discovery_failed_ = true;
      AddFinding(warnings_, rules::input::kKindUnreadable,
                 absl::StrCat("Some API groups of ", cluster_name_,
                              " did not answer, so their kinds are left out."));
    }
    return absl::OkStatus();
  }

  // Does nothing for a kind that the cluster does not serve. An empty namespace is all.
  absl::Status List(const ObjectKind& wanted, const std::string& namespace_name, Dump& dump) {
    const auto kind = std::ranges::find_if(served_, [&wanted](const ObjectKind& served) {
      return served.group == wanted.group && served.kind == wanted.kind;
    });
    if (kind == served_.end()) {
      if (MayBeDown(wanted.group)) {
        DoubtKind(wanted, "",
                  absl::StrCat("the API ", Printable(wanted.group), " of ", cluster_name_,
                               " may be down"),
                  dump);
      }
      return absl::OkStatus();
    }
    const std::string resource = ResourceName(*kind);
    const std::string scope = kind->namespaced ? namespace_name : "";
    const auto everywhere = listed_.find({resource, ""});
    if (everywhere != listed_.end() && everywhere->second) return absl::OkStatus();
    const auto [attempt, first] = listed_.emplace(std::pair(resource, scope), false);
    if (!first) return absl::OkStatus();

    progress_.Set(absl::StrCat("listing ", resource, " of ", cluster_name_));
    absl::StatusOr<Buffer> json = kubectl_.List(*kind, scope);
    if (absl::IsPermissionDenied(json.status())) {
      AddFinding(warnings_, rules::input::kKindUnreadable,
                 Printable(absl::StrCat("Could not list ", resource, " of ", cluster_name_, ": ",
                                        json.status().message())));
      DoubtKind(*kind, scope,
                Printable(absl::StrCat(resource, " of ", cluster_name_, " could not be listed")),
                dump);
      return absl::OkStatus();
    }
    if (!json.ok()) return json.status();
    attempt->second = true;
    if (IsNode(*kind)) dump.nodes_complete = true;
    const DocumentOrigin origin{.name = Printable(absl::StrCat("kubectl get ", resource)),
                                .has_distinct_keys = true,
                                .is_fallback = true,
                                .latest_possible_time = LatestPossibleTime()};
    return InFile(origin.name, ForEachDocument(*std::move(json), budget_, [&](std::string text) {
                    return dump.objects.Add(std::move(text), origin);
                  }));
  }

  const Kubectl& kubectl() const { return kubectl_; }

 private:
  static void DoubtKind(const ObjectKind& kind, const std::string& namespace_name,
                        std::string reason, Dump& dump) {
    dump.objects.AddDoubt({.group = kind.group,
                           .kind = kind.kind,
                           .namespace_name = Printable(namespace_name),
                           .reason = std::move(reason),
                           .remedy = std::string(rules::input::kKindUnreadable.remedy)});
  }

  std::optional<std::string> ListApiServices() const {
    const absl::StatusOr<Buffer> json = kubectl_.List({.group = "apiregistration.k8s.io",
                                                       .kind = "APIService",
                                                       .resource = "apiservices",
                                                       .namespaced = false},
                                                      "");
    return json.ok() ? std::optional(std::string(json->view())) : std::nullopt;
  }

  // Discovery omits a group that is down as it does one that is not installed. Only the first has
  // an APIService.
  bool MayBeDown(const std::string& group) const {
    const auto in_group = [&group](const ObjectKind& kind) { return kind.group == group; };
    return discovery_failed_ && std::ranges::none_of(served_, in_group) &&
           (!registered_ || absl::StrContains(*registered_, Quoted(group)));
  }

  Kubectl kubectl_;
  std::string cluster_name_;
  Progress& progress_;
  Findings& warnings_;
  InputBudget budget_;
  std::vector<ObjectKind> served_;
  bool discovery_failed_ = false;
  std::optional<std::string> registered_;  // The APIServices as JSON, if they could be listed.
  std::map<std::pair<std::string, std::string>, bool> listed_;  // Whether it worked.
};

// Lists all but the Nodes, and returns whether the decision needs those. Companions, such as all
// Pods, are listed only when there is a subject.
absl::StatusOr<bool> ListFor(v1::Decision decision, const std::string& namespace_name,
                             Lister& lister, Dump& dump) {
  const std::vector<ObjectKind> kinds = ObjectSet::KindsRead(decision);
  const auto brings_subjects = [decision](const ObjectKind& kind) {
    return decisions::Find(decision)->traits().reader.BringsSubjects(kind.group, kind.kind);
  };
  for (const ObjectKind& kind : kinds) {
    if (brings_subjects(kind)) KVERDICT_RETURN_IF_ERROR(lister.List(kind, namespace_name, dump));
  }
  if (!HoldsKind(dump.objects, brings_subjects)) return false;
  // A Shoot's companions are in its control plane's namespace.
  const std::string scope = decision == v1::DECISION_MCM_REPLICAS ? "" : namespace_name;
  for (const ObjectKind& kind : kinds) {
    // The core group serves the same Events.
    if (brings_subjects(kind) || IsNode(kind) || kind.group == "events.k8s.io") continue;
    KVERDICT_RETURN_IF_ERROR(lister.List(kind, scope, dump));
  }
  return std::ranges::any_of(kinds, IsNode);
}

ObjectKind NodeKind() { return {.group = "", .kind = "Node", .resource = "nodes"}; }

absl::Status GatherWorkloadCluster(const ClusterOptions& options, Progress& progress,
                                   Evidence& evidence) {
  Dump& dump = evidence.workload_dump.emplace();
  absl::Status copied;
  evidence.dump.objects.ForEachDocument(
      [&](std::string json) { copied.Update(dump.objects.Add(std::move(json))); });
  KVERDICT_RETURN_IF_ERROR(copied);
  Lister lister(Kubectl::ForWorkloadCluster(options), "the workload cluster", progress,
                evidence.warnings);
  KVERDICT_RETURN_IF_ERROR(lister.Discover());
  return lister.List(NodeKind(), "", dump);
}

}  // namespace

absl::Status GatherCluster(const ClusterOptions& options, v1::DecideObjectsRequest& filters,
                           Progress& progress, Evidence& evidence) {
  // Those may be of a cluster whose Nodes are not listed here.
  const bool hosts_from_files = HoldsKind(evidence.dump.objects, [](const ObjectKind& kind) {
    return kind.kind == "Machine" || IsNode(kind);
  });
  Lister lister(Kubectl::ForCluster(options), "the cluster", progress, evidence.warnings);
  KVERDICT_RETURN_IF_ERROR(lister.Discover());
  std::string scope = options.all_namespaces ? "" : options.namespace_name;
  if (!options.all_namespaces && scope.empty()) scope = lister.kubectl().DefaultNamespace();
  if (!scope.empty()) filters.add_namespaces(Printable(scope));
  evidence.live_scope = scope.empty() ? "all namespaces" : absl::StrCat("namespace ", scope);

  bool needs_nodes = false;
  for (const decisions::Descriptor* decision : decisions::All()) {
    if (!IsWanted(*decision, filters)) continue;
    const absl::StatusOr<bool> needs =
        ListFor(decision->traits().decision, scope, lister, evidence.dump);
    if (!needs.ok()) return needs.status();
    needs_nodes = needs_nodes || *needs;
  }
  for (const ObjectKind& kind : evidence.dump.objects.KindsReferenced()) {
    KVERDICT_RETURN_IF_ERROR(lister.List(kind, scope, evidence.dump));
  }
  if (!needs_nodes) return absl::OkStatus();

  // Nodes come last: one that joined between two lists must not look deleted.
  if (!options.workload_kubeconfig.empty()) {
    KVERDICT_RETURN_IF_ERROR(GatherWorkloadCluster(options, progress, evidence));
  }
  KVERDICT_RETURN_IF_ERROR(lister.List(NodeKind(), "", evidence.dump));
  if (hosts_from_files) {
    evidence.dump.nodes_complete = false;
    if (evidence.workload_dump.has_value()) evidence.workload_dump->nodes_complete = false;
  }
  return absl::OkStatus();
}

}  // namespace kverdict::cli
