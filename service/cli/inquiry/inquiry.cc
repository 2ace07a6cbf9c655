#include "cli/inquiry/inquiry.h"

#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "cli/file_evidence.h"
#include "cli/names.h"
#include "cli/snapshots.h"
#include "live/kubectl.h"
#include "objects/input_warnings.h"
#include "objects/rules.h"
#include "report/comparison/render.h"
#include "report/text.h"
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

}  // namespace

absl::Status Inquiry::CheckFlags() {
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

absl::Status Inquiry::Gather(Progress& progress, const Foresight& foresee) {
  KVERDICT_RETURN_IF_ERROR(GatherFiles(options_.files, progress, evidence_));
  std::optional<ClusterGatherer> gatherer;
  if (cluster_ != nullptr) {
    gatherer.emplace(*cluster_, progress, evidence_);
    KVERDICT_RETURN_IF_ERROR(gatherer->GatherSubjects(request_));
  } else if (options_.nodes_complete) {
    TrustNodesUnlessInDoubt();
  }
  if (prefers_own_time_ && now_flag_.base == NowFlag::Base::kDefault &&
      !evidence_.gather_time.has_value()) {
    now_flag_.base = NowFlag::Base::kLatest;
  }
  absl::StatusOr<EvaluationTime> time = ChooseTime(now_flag_, absl::Now(), evidence_);
  if (!time.ok()) return time.status();
  time_ = *std::move(time);
  SetTimestamp(time_.time, *request_.mutable_now());
  if (gatherer.has_value()) KVERDICT_RETURN_IF_ERROR(gatherer->GatherCauses(request_, foresee));

  progress.Set("deciding");
  return absl::OkStatus();
}

absl::Status Inquiry::Decide(const Evidence& evidence, absl::Time time,
                             v1::DecideObjectsResponse& response) const {
  const auto decide = [this](const ObjectSet& objects, const v1::DecideObjectsRequest& request,
                             v1::DecideObjectsResponse& answer) {
    return decider_.Decide(objects, request, answer);
  };
  v1::DecideObjectsRequest timed = request_;
  SetTimestamp(time, *timed.mutable_now());
  absl::Status status = DecideSnapshots(evidence, std::move(timed), decide, response);
  if (options_.remote.server.empty() || !IsAnswer(status)) return status;
  return {status.code(), absl::StrCat("the server refused the dump: ", status.message())};
}

void Inquiry::Finish(v1::DecideObjectsResponse& response) {
  evidence_.dump.objects.AddAll(evidence_.companions);  // For the report's counts and sources.
  FinishPolicyReviews(response);
  kube::InputWarnings capped;
  for (const v1::Finding& warning : evidence_.warnings) capped.Add(warning);
  for (v1::Finding& warning : capped.All()) *response.add_warnings() = std::move(warning);
}

// Only the command line knows the files. And time plays no part in a review.
void Inquiry::FinishPolicyReviews(v1::DecideObjectsResponse& response) {
  for (v1::DecisionResult& result : *response.mutable_results()) {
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

void Inquiry::TrustNodesUnlessInDoubt() {
  evidence_.dump.nodes_complete = !evidence_.dump.objects.may_lack_nodes();
  if (evidence_.dump.nodes_complete) return;
  AddFinding(evidence_.warnings, rules::input::kNodesIncomplete,
             "--nodes-complete is disregarded: part of the input is missing or in doubt, and "
             "it may have held a Node.");
}

absl::Status Inquiry::Print(const v1::DecideObjectsResponse& response,
                            const report::Comparison* comparison) const {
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
  circumstances.hints = WorkloadHints(evidence_, response);
  for (const WorkloadSnapshot& workload : evidence_.workloads) {
    circumstances.workload_objects.push_back(
        {workload.cluster.name, workload.snapshot.objects.KindCounts()});
  }
  const report::Report built = comparison == nullptr
                                   ? BuildReport(response, circumstances, format_.for_people)
                                   : BuildReport(*comparison, response, circumstances);
  const absl::StatusOr<std::string> text = format_.render(built, Terminal::Of(STDOUT_FILENO));
  if (!text.ok()) return text.status();
  PrintResult(*text);
  PrintDiagnostic(RenderDiagnostics(built, Terminal::Of(STDERR_FILENO)));
  return absl::OkStatus();
}

}  // namespace kverdict::cli
