#include "decisions/remediation/reader/subject.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "decisions/remediation/core/evaluate.h"
#include "decisions/remediation/reader/api.h"
#include "decisions/remediation/reader/cluster.h"
#include "decisions/remediation/reader/doubt/doubts.h"
#include "decisions/remediation/reader/gaps.h"
#include "decisions/remediation/reader/health_check.h"
#include "decisions/remediation/reader/reported.h"
#include "decisions/remediation/reader/targets.h"
#include "decisions/remediation/rules.h"
#include "decisions/versions.h"
#include "values/errors.h"
#include "values/finding.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::remediation {
namespace {

namespace rule = rules::remediation;
using Names = std::vector<absl::string_view>;

// Stands in for a missing Cluster, only to learn what else is missing.
Cluster ReadyCluster() {
  Cluster cluster;
  cluster.facts.set_control_plane_initialized(true);
  cluster.facts.set_infrastructure_ready(true);
  return cluster;
}

void ReportDeletedNodes(const Names& nodes, Findings& findings) {
  if (nodes.empty()) return;
  AddFinding(
      findings, rule::kNodeAbsent,
      absl::StrCat(nodes.size() == 1 ? "The Node " : "The Nodes ", NameSome(nodes),
                   nodes.size() == 1 ? " is" : " are", " not in the input, and taken as deleted."));
}

void ReportOverlap(Scope& scope, const Object& health_check, Objects targets, Findings& findings) {
  Names shared;
  Names others;
  for (const Object* machine : targets) {
    const size_t known = others.size();
    for (const Object* watcher : scope.WatchersOf(*machine)) {
      if (watcher != &health_check) others.push_back(watcher->name);
    }
    if (others.size() > known) shared.push_back(machine->name);
  }
  if (shared.empty()) return;
  std::sort(others.begin(), others.end());
  others.erase(std::unique(others.begin(), others.end()), others.end());
  // Only the first few are known, so the rest cannot be counted.
  const bool more = others.size() > Scope::kNamedWatchers;
  if (more) others.resize(Scope::kNamedWatchers);
  v1::Finding& finding =
      AddFinding(findings, rule::kOverlap,
                 absl::StrCat(NameSome(shared), shared.size() == 1 ? " is" : " are",
                              " also selected by the health check", others.size() == 1 ? " " : "s ",
                              NameSome(others), more ? ", among others." : "."));
  for (const Object* machine : targets) {
    for (const Object* watcher : scope.WatchersOf(*machine)) {
      if (watcher != &health_check) Relate(finding, *watcher);
    }
  }
}

// `request.cluster` is set already.
absl::StatusOr<Targets> GatherEvidence(const Dump& dump, Scope& scope, const HealthCheck& check,
                                       v1::EvaluateRemediationRequest& request, Gaps& gaps) {
  gaps.masked_selector = check.selector.masked() || IsMasked(check.object->namespace_name);
  if (gaps.masked_selector) return ReportGaps(gaps, check);
  absl::StatusOr<Targets> targets = ReadTargets(dump, scope, check, request, gaps);
  if (!targets.ok()) return gaps.cluster ? ReportGaps(gaps, check) : targets.status();
  if (!gaps.PreventAnswer()) return targets;
  gaps.doubt_about_nodes = dump.index.doubts().MayLack(kNode);
  gaps.machines = request.machines().empty() ||
                  std::cmp_less(targets->machines.size(), ExpectedMachines(*check.object));
  return ReportGaps(gaps, check);
}

// All of a health check that GatherEvidence's errors depend on: not its name or its limit, and of
// its timeouts only whether the startup timer runs.
std::string EvidenceAskedFor(const HealthCheck& check) {
  v1::RemediationPolicy policy = check.request.policy();
  policy.clear_max_unhealthy();
  policy.clear_unhealthy_range();
  for (v1::RemediationCheck& each : *policy.mutable_node_checks()) each.clear_timeout();
  for (v1::RemediationCheck& each : *policy.mutable_machine_checks()) each.clear_timeout();
  if (ToDuration(policy.node_startup_timeout()) > absl::ZeroDuration()) {
    policy.clear_node_startup_timeout();
  }
  std::string key = absl::StrCat(ExpectedMachines(*check.object));
  AppendJsonString(key, check.cluster_name);
  AppendJsonString(key, check.external_request_kind.group);
  AppendJsonString(key, check.external_request_kind.name);
  check.object->json["spec"]["selector"].AppendTo(key);
  return key + policy.SerializeAsString();
}

}  // namespace

absl::Status DecideHealthCheck(const Dump& dump, Scope& scope, const Object& object,
                               v1::DecisionResult& result) {
  v1::EvaluateRemediationResponse& answer = *result.mutable_remediation();
  const absl::StatusOr<HealthCheck> check = ReadHealthCheck(object);
  if (!check.ok()) return check.status();
  v1::EvaluateRemediationRequest request = check->request;
  SetTimestamp(dump.now, *request.mutable_now());
  if (request.paused()) return core::Evaluate(check->policy, request, answer);

  Gaps gaps;
  Cluster cluster;
  if (check->dialect().has_clusters) {
    const absl::StatusOr<Cluster>* found = scope.ClusterOf(*check);
    gaps.cluster = found == nullptr;
    if (found != nullptr && !found->ok()) return found->status();
    cluster = found != nullptr ? **found : ReadyCluster();
    *request.mutable_cluster() = cluster.facts;
    request.set_paused(cluster.paused);
    if (request.paused()) return core::Evaluate(check->policy, request, answer);
  }

  if (!scope.refusals().empty()) {
    const auto refusal = scope.refusals().find(EvidenceAskedFor(*check));
    if (refusal != scope.refusals().end()) return refusal->second;
  }
  const absl::StatusOr<Targets> targets = GatherEvidence(dump, scope, *check, request, gaps);
  if (!targets.ok()) {
    scope.refusals().try_emplace(EvidenceAskedFor(*check), targets.status());
    return targets.status();
  }
  if (targets->has_startup_timer) KVERDICT_RETURN_IF_ERROR(cluster.times);
  KVERDICT_RETURN_IF_ERROR(core::Evaluate(check->policy, request, answer));
  WeighDoubts(dump.index, scope.NodesOf(*check), *check, targets->machines, answer);
  ReportDeletedNodes(targets->deleted_nodes, *answer.mutable_findings());
  ReportOverlap(scope, object, targets->machines, *answer.mutable_findings());
  for (const Object* machine : targets->machines) AddVersion(machine, result);
  return CompareWithReported(object, answer);
}

}  // namespace kverdict::kube::remediation
