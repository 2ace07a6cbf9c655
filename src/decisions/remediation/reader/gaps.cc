#include "decisions/remediation/reader/gaps.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "decisions/remediation/reader/api.h"
#include "values/errors.h"
#include "values/finding.h"
#include "values/text.h"

namespace kverdict::kube::remediation {
namespace {

std::string Named(absl::string_view kind, const Gaps::Names& names) {
  return absl::StrCat("the ", kind, names.size() == 1 ? " " : "s ", NameSome(names));
}

std::string DescribeAbsentNodes(const Gaps& gaps) {
  if (const Doubt* doubt = gaps.doubt_about_nodes) {
    return absl::StrCat("The input lacks ", Named("Node", gaps.absent_nodes),
                        ". Not even --nodes-complete has an absent Node taken as deleted and its "
                        "machine remediated, since ",
                        doubt->reason, ". ", doubt->remedy);
  }
  return absl::StrCat(
      "The input lacks ", Named("Node", gaps.absent_nodes), ". ",
      gaps.nodes_complete_would_apply
          ? "If it holds every Node that the cluster has, say so with --nodes-complete, and an "
            "absent one is taken as deleted."
          : "Not even --nodes-complete shows an absent Node to be deleted while the input has none "
            "that is surely this cluster's, or has one without a real name.");
}

std::string Describe(const Gaps& gaps, const HealthCheck& check) {
  std::vector<std::string> sentences;
  const auto say = [&](const auto&... words) { sentences.push_back(absl::StrCat(words...)); };
  if (gaps.cluster) {
    say("The input lacks the Cluster ", Echo(NamespaceOrDefault(check.object->namespace_name)), "/",
        Echo(check.cluster_name), ", which may be paused or not ready.");
  }
  if (!gaps.absent_nodes.empty()) say(DescribeAbsentNodes(gaps));
  if (!gaps.ambiguous_nodes.empty()) {
    say("The input has several candidates, with different uids or provider IDs, for ",
        Named("Node", gaps.ambiguous_nodes), ".");
  }
  if (!gaps.other_instance_nodes.empty()) {
    say("The provider ID of ", Named("Node", gaps.other_instance_nodes),
        " is not that of the Machine, as happens with another cluster's Nodes.");
  }
  if (gaps.masked_selector) {
    say("An anonymiser has masked its selector, cluster or namespace, so its Machines are "
        "unknown.");
  }
  if (!gaps.masked_machines.empty()) {
    say("An anonymiser has masked the name of ", Named("Machine", gaps.masked_machines), ".");
  }
  if (!gaps.masked_nodes.empty()) {
    say("An anonymiser has masked what identifies ", Named("Node", gaps.masked_nodes), ".");
  }
  if (gaps.machines) say("It also lacks Machines that the health check watches, and their Nodes.");
  return absl::StrJoin(sentences, " ");
}

std::vector<v1::Command> FetchCommands(const Gaps& gaps, const HealthCheck& check) {
  const bool masked = gaps.masked_selector || !gaps.masked_machines.empty();
  std::vector<Kind> kinds;
  if (gaps.masked_selector) kinds.push_back(HealthCheckKind(check.object->group));
  if (gaps.cluster) kinds.push_back(kCluster);
  if (gaps.machines || masked || !gaps.masked_nodes.empty()) {
    kinds.push_back(MachineKind(check.object->group));
  }
  std::vector<v1::Command> commands;
  if (!kinds.empty()) {
    commands.push_back(
        MakeCommand(KubectlGet(kinds, NamespaceOrDefault(check.object->namespace_name))));
  }
  if (gaps.machines || masked || !gaps.absent_nodes.empty() || gaps.UnclearNodes()) {
    commands.push_back(FetchNodes(check));
  }
  return commands;
}

}  // namespace

v1::Command FetchNodes(const HealthCheck& check) {
  if (!check.dialect().has_clusters) return MakeCommand(KubectlGet({kNode}));
  return MakeCommand(KubectlGet({kNode}) + " --kubeconfig WORKLOAD_KUBECONFIG",
                     v1::TARGET_CLUSTER_WORKLOAD, check.cluster_name);
}

absl::Status ReportGaps(const Gaps& gaps, const HealthCheck& check) {
  return MissingEvidence(Describe(gaps, check), FetchCommands(gaps, check));
}

}  // namespace kverdict::kube::remediation
