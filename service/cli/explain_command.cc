#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/cluster_evidence.h"
#include "cli/commands.h"
#include "cli/decider.h"
#include "cli/evaluation_time.h"
#include "cli/fail_on.h"
#include "cli/file_evidence.h"
#include "cli/names.h"
#include "cli/snapshots.h"
#include "live/kubectl.h"
#include "objects/input_warnings.h"
#include "objects/rules.h"
#include "report/formats.h"
#include "report/sizing/patch_folder.h"
#include "report/text.h"
#include "terminal/exit_status.h"
#include "values/errors.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::cli {
namespace {

// An empty value leaves the field unset.
template <typename Field>
absl::Status ParseThreshold(absl::string_view flag, absl::string_view text, Field field) {
  if (text.empty()) return absl::OkStatus();
  const absl::StatusOr<absl::Duration> duration = ParseGoDuration(text);
  if (!duration.ok() || *duration == absl::ZeroDuration()) {
    return InvalidField(flag,
                        absl::StrCat(Quoted(text), " is not a duration above 0, such as 30m"));
  }
  SetDuration(*duration, *field());
  return absl::OkStatus();
}

// One run of `explain`: its steps in order, and what they hand on.
class Explanation {
 public:
  Explanation(const ExplainOptions& options, const ClusterOptions* cluster)
      : options_(options), cluster_(cluster), format_(*report::FindFormat(options.output)) {}

  int Run() {
    absl::Status status = CheckFlags();
    if (status.ok()) status = GatherAndDecide();
    if (status.ok()) status = Print();
    if (status.ok()) status = AtField("--write-patches", WritePatches());
    if (!status.ok()) return Fail(status);
    const std::string reason = fail_on_.Reason(response_);
    if (reason.empty()) return ExitStatusOf(response_.results());
    PrintError(reason);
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
      if (!decision.ok()) return AtField("--decision", decision.status());
      request_.add_decisions(*decision);
    }
    for (const std::string& name : options_.namespaces) request_.add_namespaces(Printable(name));
    for (const std::string& name : options_.names) request_.add_names(Printable(name));
    for (const std::string& pattern : options_.fail_on) {
      KVERDICT_RETURN_IF_ERROR(AtField("--fail-on", fail_on_.AddRules(pattern)));
    }
    if (!options_.fail_on_severity.empty()) {
      KVERDICT_RETURN_IF_ERROR(
          AtField("--fail-on-severity", fail_on_.SetSeverity(options_.fail_on_severity)));
    }
    request_.set_all_subjects(options_.all_subjects || format_.for_people);
    KVERDICT_RETURN_IF_ERROR(ParseThreshold("--stuck-after", options_.stuck_after,
                                            [this] { return request_.mutable_stuck_after(); }));
    KVERDICT_RETURN_IF_ERROR(
        ParseThreshold("--deletion-stuck-after", options_.deletion_stuck_after,
                       [this] { return request_.mutable_deletion_stuck_after(); }));
    return decider_.Open(options_.remote);
  }

  absl::Status GatherAndDecide() {
    Progress progress;
    KVERDICT_RETURN_IF_ERROR(GatherFiles(options_.files, progress, evidence_));
    std::optional<ClusterGatherer> gatherer;
    if (cluster_ != nullptr) {
      gatherer.emplace(*cluster_, progress, evidence_);
      KVERDICT_RETURN_IF_ERROR(gatherer->GatherSubjects(request_));
    } else if (options_.nodes_complete) {
      TrustNodesUnlessInDoubt();
    }
    absl::StatusOr<EvaluationTime> time = ChooseTime(now_flag_, absl::Now(), evidence_);
    if (!time.ok()) return time.status();
    time_ = *std::move(time);
    SetTimestamp(time_.time, *request_.mutable_now());
    if (gatherer.has_value()) KVERDICT_RETURN_IF_ERROR(gatherer->GatherCauses(request_));

    progress.Set("deciding");
    KVERDICT_RETURN_IF_ERROR(Decide());
    evidence_.dump.objects.AddAll(evidence_.companions);  // For the report's counts and sources.
    FinishPolicyReviews();
    kube::InputWarnings capped;
    for (const v1::Finding& warning : evidence_.warnings) capped.Add(warning);
    for (v1::Finding& warning : capped.All()) *response_.add_warnings() = std::move(warning);
    return absl::OkStatus();
  }

  // Only the command line knows the files. And time plays no part in a review.
  void FinishPolicyReviews() {
    for (v1::DecisionResult& result : *response_.mutable_results()) {
      if (!result.has_policy_review()) continue;
      if (auto source = evidence_.dump.objects.SourceOf(result.subject())) {
        *result.mutable_policy_review()->mutable_source() = *std::move(source);
      }
    }
    if (request_.decisions_size() != 1 || request_.decisions(0) != v1::DECISION_POLICY) return;
    Findings& warnings = evidence_.warnings;
    const auto is_about_time = [](const v1::Finding& warning) {
      return warning.rule() == rules::input::kStale.id ||
             warning.rule() == rules::input::kFutureTime.id;
    };
    warnings.erase(std::remove_if(warnings.begin(), warnings.end(), is_about_time), warnings.end());
  }

  void TrustNodesUnlessInDoubt() {
    evidence_.dump.nodes_complete = !evidence_.dump.objects.may_lack_nodes();
    if (evidence_.dump.nodes_complete) return;
    AddFinding(evidence_.warnings, rules::input::kNodesIncomplete,
               "--nodes-complete is disregarded: part of the input is missing or in doubt, and "
               "it may have held a Node.");
  }

  absl::Status Decide() {
    const auto decide = [this](const ObjectSet& objects, const v1::DecideObjectsRequest& request,
                               v1::DecideObjectsResponse& response) {
      return decider_.Decide(objects, request, response);
    };
    absl::Status status = DecideSnapshots(evidence_, request_, decide, response_);
    if (options_.remote.server.empty() || !IsAnswer(status)) return status;
    return {status.code(), absl::StrCat("the server refused the dump: ", status.message())};
  }

  absl::Status Print() const {
    report::Circumstances circumstances = {.time = time_.time,
                                           .time_source = time_.source,
                                           .live_scope = evidence_.live_scope,
                                           .objects = evidence_.dump.objects.KindCounts(),
                                           .filters = request_,
                                           .verbose = options_.verbose};
    circumstances.sources = &evidence_.dump.objects;
    circumstances.paths = options_.files;
    // The text does not name the cluster, so it is spared this run of kubectl.
    if (cluster_ != nullptr && format_.for_people && format_.name != "text") {
      circumstances.live_cluster = cluster_->cluster.empty()
                                       ? Kubectl::ForCluster(*cluster_).ClusterName()
                                       : cluster_->cluster;
    }
    circumstances.hints = WorkloadHints(evidence_, response_);
    for (const WorkloadSnapshot& workload : evidence_.workloads) {
      circumstances.workload_objects.push_back(
          {workload.cluster.name, workload.snapshot.objects.KindCounts()});
    }
    const report::Report built = BuildReport(response_, circumstances, format_.for_people);
    const absl::StatusOr<std::string> text = format_.render(built, Terminal::Of(STDOUT_FILENO));
    if (!text.ok()) return text.status();
    PrintResult(*text);
    PrintDiagnostic(RenderDiagnostics(built, Terminal::Of(STDERR_FILENO)));
    return absl::OkStatus();
  }

  absl::Status WritePatches() const {
    if (options_.write_patches.empty()) return absl::OkStatus();
    const absl::StatusOr<report::PatchFiles> files =
        report::RenderPatchFiles(response_, evidence_.dump.objects);
    if (!files.ok()) return files.status();
    const absl::StatusOr<std::string> done =
        report::WritePatchFolder(options_.write_patches, *files);
    if (done.ok()) PrintDiagnostic("\n" + Terminal::Of(STDERR_FILENO).Paragraph(0, *done));
    return done.status();
  }

  const ExplainOptions& options_;
  const ClusterOptions* cluster_;  // Null: files only.
  const report::Format& format_;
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
