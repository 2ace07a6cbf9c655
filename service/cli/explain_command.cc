#include <unistd.h>

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "cli/commands.h"
#include "cli/decider.h"
#include "cli/decisions.h"
#include "cli/evaluation_time.h"
#include "cli/exit_status.h"
#include "cli/fail_on.h"
#include "cli/file_evidence.h"
#include "cli/live/cluster_evidence.h"
#include "cli/names.h"
#include "cli/output/report.h"
#include "cli/output/structured.h"
#include "kube/input_warnings.h"
#include "rules/input.h"
#include "values/errors.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::cli {
namespace {

absl::StatusOr<v1::Decision> ParseDecision(absl::string_view name) {
  for (const DecisionInfo& info : kDecisions) {
    if (SameName(info.name, name)) return info.decision;
  }
  const auto name_of = [](std::string* out, const DecisionInfo& info) {
    absl::StrAppend(out, info.name);
  };
  return InvalidField("--decision", absl::StrCat(Quoted(name), " is not one of ",
                                                 absl::StrJoin(kDecisions, ", ", name_of)));
}

// One run of `explain`: its steps in order, and what they hand on.
class Explanation {
 public:
  Explanation(const ExplainOptions& options, const ClusterOptions* cluster)
      : options_(options), cluster_(cluster) {}

  int Run() {
    absl::Status status = CheckFlags();
    if (status.ok()) status = GatherAndDecide();
    if (status.ok()) status = Print();
    if (!status.ok()) return Fail(status);
    const std::vector<absl::string_view> fired = fail_on_.Fired(response_);
    if (fired.empty()) return ExitStatusOf(response_.results());
    PrintError(absl::StrCat("--fail-on: ", NameSome(fired), " fired"));
    return kExitRuleFired;
  }

 private:
  // Before any input is read, which may take long.
  absl::Status CheckFlags() {
    absl::StatusOr<NowFlag> now = ParseNowFlag(options_.now);
    if (!now.ok()) return now.status();
    now_flag_ = *std::move(now);
    for (const std::string& name : options_.decisions) {
      const absl::StatusOr<v1::Decision> decision = ParseDecision(name);
      if (!decision.ok()) return decision.status();
      request_.add_decisions(*decision);
    }
    for (const std::string& name : options_.namespaces) request_.add_namespaces(Printable(name));
    for (const std::string& name : options_.names) request_.add_names(Printable(name));
    for (const std::string& pattern : options_.fail_on) {
      KVERDICT_RETURN_IF_ERROR(AtField("--fail-on", fail_on_.Add(pattern)));
    }
    return decider_.Open(options_.remote);
  }

  absl::Status GatherAndDecide() {
    Progress progress;
    KVERDICT_RETURN_IF_ERROR(GatherFiles(options_.files, progress, evidence_));
    if (cluster_ != nullptr) {
      KVERDICT_RETURN_IF_ERROR(GatherCluster(*cluster_, request_, progress, evidence_));
    } else if (options_.nodes_complete) {
      TrustNodesUnlessInDoubt();
    }
    absl::StatusOr<EvaluationTime> time = ChooseTime(now_flag_, absl::Now(), evidence_);
    if (!time.ok()) return time.status();
    time_ = *std::move(time);
    SetTimestamp(time_.time, *request_.mutable_now());

    progress.Set("deciding");
    KVERDICT_RETURN_IF_ERROR(Decide(evidence_.dump, response_));
    if (evidence_.workload_dump.has_value()) {
      KVERDICT_RETURN_IF_ERROR(DecideClusterApi(*evidence_.workload_dump));
    }
    kube::InputWarnings capped;
    for (const v1::Finding& warning : evidence_.warnings) capped.Add(warning);
    for (v1::Finding& warning : capped.All()) *response_.add_warnings() = std::move(warning);
    return absl::OkStatus();
  }

  void TrustNodesUnlessInDoubt() {
    evidence_.dump.nodes_complete = !evidence_.dump.objects.may_lack_nodes();
    if (evidence_.dump.nodes_complete) return;
    AddFinding(evidence_.warnings, rules::input::kNodesIncomplete,
               "--nodes-complete is disregarded: part of the input is missing or in doubt, and "
               "it may have held a Node.");
  }

  absl::Status Decide(const Dump& dump, v1::DecideObjectsResponse& response) {
    request_.set_nodes_complete(dump.nodes_complete);
    absl::Status status = decider_.Decide(dump.objects, request_, response);
    if (options_.remote.server.empty() || !IsAnswer(status)) return status;
    return {status.code(), absl::StrCat("the server refused the dump: ", status.message())};
  }

  // The two dumps differ only in their Nodes, so they have the same subjects in the same order.
  absl::Status DecideClusterApi(const Dump& workload_dump) {
    v1::DecideObjectsResponse other;
    KVERDICT_RETURN_IF_ERROR(Decide(workload_dump, other));
    for (int i = 0; i < std::min(other.results_size(), response_.results_size()); ++i) {
      if (IsOfClusterApi(other.results(i).subject())) {
        response_.mutable_results(i)->Swap(other.mutable_results(i));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Print() const {
    if (options_.output == "text") {
      const Terminal terminal = Terminal::Of(STDOUT_FILENO);
      PrintResult(Headline(time_, evidence_, terminal));
      PrintResult(Tables(response_, options_.verbose, terminal));
    } else {
      const absl::StatusOr<std::string> text =
          options_.output == "json" ? ToJson(response_) : ToYaml(response_);
      if (!text.ok()) return text.status();
      PrintResult(*text);
    }
    const Terminal terminal = Terminal::Of(STDERR_FILENO);
    PrintDiagnostic(Warnings(response_, terminal));
    PrintDiagnostic(WorkloadClusterHint(response_, evidence_, terminal));
    if (response_.results().empty()) PrintDiagnostic(NoSubject(request_, evidence_, terminal));
    return absl::OkStatus();
  }

  const ExplainOptions& options_;
  const ClusterOptions* cluster_;  // Null: files only.
  NowFlag now_flag_;
  FailOn fail_on_;
  Decider decider_;
  v1::DecideObjectsRequest request_;
  Evidence evidence_;
  EvaluationTime time_;
  v1::DecideObjectsResponse response_;
};

}  // namespace

int Explain(const ExplainOptions& options) { return Explanation(options, nullptr).Run(); }

int ExplainCluster(const ExplainOptions& options, const ClusterOptions& cluster) {
  return Explanation(options, &cluster).Run();
}

}  // namespace kverdict::cli
