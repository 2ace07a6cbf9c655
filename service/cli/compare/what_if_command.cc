#include <deque>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/quote.h"
#include "cli/commands.h"
#include "cli/compare/edits.h"
#include "cli/compare/exit_status.h"
#include "cli/compare/outage.h"
#include "cli/compare/timeline.h"
#include "cli/inquiry/inquiry.h"
#include "input/files.h"
#include "report/comparison/compare.h"
#include "values/errors.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::cli {
namespace {

// Each moment decides everything again.
constexpr size_t kMaxLaterMoments = 4;

Snapshot OverlayOf(const Snapshot& snapshot) {
  return {snapshot.objects.Overlay(), snapshot.nodes_complete};
}

// Only what is decided.
Evidence OverlayOf(const Evidence& evidence) {
  Evidence copy;
  copy.dump = OverlayOf(evidence.dump);
  if (evidence.own_machines.has_value()) copy.own_machines = OverlayOf(*evidence.own_machines);
  copy.workloads.reserve(evidence.workloads.size());
  for (const WorkloadSnapshot& workload : evidence.workloads) {
    copy.workloads.push_back({workload.cluster, OverlayOf(workload.snapshot)});
  }
  return copy;
}

std::vector<ObjectSet*> SetsOf(Evidence& evidence) {
  std::vector<ObjectSet*> sets = {&evidence.dump.objects};
  sets.reserve(evidence.workloads.size() + 2);
  if (evidence.own_machines.has_value()) sets.push_back(&evidence.own_machines->objects);
  for (WorkloadSnapshot& workload : evidence.workloads) sets.push_back(&workload.snapshot.objects);
  return sets;
}

// The answer for the edited copy, some time after the edits.
struct Moment {
  absl::Duration after;
  v1::DecideObjectsResponse response = {};
};

class Supposition {
 public:
  Supposition(ExplainOptions options, const WhatIfOptions& supposed, const ClusterOptions* cluster)
      : options_(std::move(options)), supposed_(supposed), inquiry_(options_, cluster) {
    options_.all_subjects = true;
  }
  Supposition(const Supposition&) = delete;
  Supposition& operator=(const Supposition&) = delete;

  int Run() {
    absl::Status status = CheckFlags();
    if (status.ok()) status = GatherAndDecide();
    if (status.ok()) status = Print();
    if (!status.ok()) return Fail(status);
    return ExitStatusOf(comparison_, moments_.back().response, inquiry_.fail_on());
  }

 private:
  absl::Status CheckFlags() {
    if (supposed_.edits.empty() && supposed_.zones.empty() && supposed_.nodes.empty() &&
        supposed_.after.empty()) {
      return absl::InvalidArgumentError(
          "what-if needs --fail-zone, --fail-node, --with or --after");
    }
    // The plugin takes them before the command's name.
    if (!options_.decisions.empty() || !options_.names.empty() || !options_.write_patches.empty()) {
      return absl::InvalidArgumentError("what-if takes no --decision, --name or --write-patches");
    }
    if (absl::c_count(options_.files, "-") + absl::c_count(supposed_.edits, "-") > 1) {
      return absl::InvalidArgumentError("standard input can be read only once");
    }
    if (!supposed_.after.empty()) {
      const absl::StatusOr<absl::Duration> after = ParseGoDuration(supposed_.after);
      if (!after.ok()) {
        return InvalidField(
            "--after", absl::StrCat(Quoted(supposed_.after), " is not a duration, such as 10m"));
      }
      after_ = *after;
    }
    KVERDICT_RETURN_IF_ERROR(inquiry_.CheckFlags());
    absl::StatusOr<std::vector<Edit>> edits = ReadEdits(supposed_.edits);
    if (!edits.ok()) return AtField("--with", edits.status());
    edits_ = *std::move(edits);
    return absl::OkStatus();
  }

  absl::Status GatherAndDecide() {
    Progress progress;
    // A live cluster's Pods and owners are listed only for the Machines that need them.
    const Foresight foresee = [this](v1::DecideObjectsResponse& answers) {
      KVERDICT_RETURN_IF_ERROR(Decide(/*complete=*/false));
      for (const Moment& moment : moments_) answers.MergeFrom(moment.response);
      return absl::OkStatus();
    };
    KVERDICT_RETURN_IF_ERROR(inquiry_.Gather(progress, foresee));
    KVERDICT_RETURN_IF_ERROR(Decide(/*complete=*/true));
    inquiry_.Finish(real_);
    return absl::OkStatus();
  }

  // Until the evidence is complete, an edit's object may be still to come.
  absl::Status Decide(bool complete) {
    comparison_ = {};
    moments_.clear();
    const absl::Time start = inquiry_.time().time;
    Evidence edited = OverlayOf(inquiry_.evidence());
    const std::vector<ObjectSet*> sets = SetsOf(edited);
    KVERDICT_RETURN_IF_ERROR(AtField("--with", SupposeEdits(edits_, sets, !complete, comparison_)));
    KVERDICT_RETURN_IF_ERROR(
        SupposeOutage({supposed_.zones, supposed_.nodes}, start, sets, comparison_));

    real_.Clear();
    KVERDICT_RETURN_IF_ERROR(inquiry_.Decide(inquiry_.evidence(), start, real_));
    const auto decide = [&](absl::Duration after) {
      moments_.push_back({after});
      return inquiry_.Decide(edited, start + after, moments_.back().response);
    };
    if (after_.has_value()) return decide(*after_);
    KVERDICT_RETURN_IF_ERROR(decide(absl::ZeroDuration()));
    std::set<absl::Duration> later = MomentsOf(real_, moments_.back().response);
    // A Node that no health check watches starts no timer, and counts as sick only after a while.
    const bool outage = !supposed_.zones.empty() || !supposed_.nodes.empty();
    if (outage && later.lower_bound(causes::kGrace) == later.end()) later.insert(causes::kGrace);
    if (later.size() > kMaxLaterMoments) {
      later.erase(std::next(later.begin(), kMaxLaterMoments - 1), std::prev(later.end()));
      comparison_.caveats.emplace_back(
          "Further timers run out before the last step. --after shows any one moment.");
    }
    for (const absl::Duration after : later) KVERDICT_RETURN_IF_ERROR(decide(after));
    return absl::OkStatus();
  }

  void AddSteps() {
    std::vector<report::Digest> before = report::DigestsOf(real_);
    for (const Moment& moment : moments_) {
      std::vector<report::Digest> after = report::DigestsOf(moment.response);
      report::Step step = report::Compare(before, after, inquiry_.evidence().dump.objects, true);
      step.time = inquiry_.time().time + moment.after;
      step.title =
          moment.after == absl::ZeroDuration() ? "At once" : "After " + DurationText(moment.after);
      comparison_.steps.push_back(std::move(step));
      before = std::move(after);
    }
  }

  std::string InputName() const {
    const std::string& scope = inquiry_.evidence().live_scope;
    if (!scope.empty()) return Printable(scope);
    const auto name = [](std::string* out, const std::string& path) { *out += DisplayName(path); };
    return Printable(absl::StrJoin(options_.files, ", ", name));
  }

  absl::Status Print() {
    const EvaluationTime& start = inquiry_.time();
    const absl::Duration length = moments_.back().after;
    comparison_.hypothetical = true;
    comparison_.before = {InputName(), start.time, start.source};
    comparison_.after = {comparison_.before.name, start.time + length, "supposed"};
    if (after_.has_value()) {
      comparison_.assumptions.push_back(
          absl::StrCat("The time is ", DurationText(length), " later."));
    }
    if (length > absl::ZeroDuration()) {
      comparison_.caveats.emplace_back(
          "Only the clock moves on: nothing recovers, and no repair is carried out. Timers that "
          "were already running run out too.");
    }
    if (real_.results().empty()) comparison_.caveats.emplace_back("The input has no subject.");
    report::AddCaveatOnUnanswered(moments_.back().response, comparison_);
    AddSteps();
    return inquiry_.Print(real_, &comparison_);
  }

  ExplainOptions options_;
  const WhatIfOptions& supposed_;
  Inquiry inquiry_;
  std::optional<absl::Duration> after_;
  std::vector<Edit> edits_;
  v1::DecideObjectsResponse real_;
  std::deque<Moment> moments_;
  report::Comparison comparison_;
};

}  // namespace

int WhatIf(const ExplainOptions& options, const WhatIfOptions& supposed,
           const ClusterOptions* cluster) {
  return Supposition(options, supposed, cluster).Run();
}

}  // namespace kverdict::cli
