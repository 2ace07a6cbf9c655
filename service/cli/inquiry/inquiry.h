// The steps that explain, lint, what-if and diff share: flags, evidence, answers and printing.
#pragma once

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "cli/cluster_evidence.h"
#include "cli/decider.h"
#include "cli/evaluation_time.h"
#include "cli/evidence.h"
#include "cli/fail_on.h"
#include "cli/options.h"
#include "report/formats.h"

namespace kverdict::cli {

// One body of evidence. Its steps are called in the order in which they are declared.
class Inquiry {
 public:
  // Without a cluster it reads files only. Both must outlive it.
  Inquiry(const ExplainOptions& options, const ClusterOptions* cluster)
      : options_(options), cluster_(cluster), format_(*report::FindFormat(options.output)) {}

  // Before any input is read, which may take long.
  absl::Status CheckFlags();

  // Makes the input's newest time the default, in place of the clock.
  void PreferOwnTime() { prefers_own_time_ = true; }

  absl::Status Gather(Progress& progress, const Foresight& foresee = nullptr);

  // For the evidence or an edited copy, any number of times.
  absl::Status Decide(const Evidence& evidence, absl::Time time,
                      v1::DecideObjectsResponse& response) const;

  // Adds what only the command line knows to the evidence's own answer. Nothing is decided later.
  void Finish(v1::DecideObjectsResponse& response);

  // With a comparison, the report shows that, and only the warnings of `response`.
  absl::Status Print(const v1::DecideObjectsResponse& response,
                     const report::Comparison* comparison = nullptr) const;

  const Evidence& evidence() const { return evidence_; }
  const EvaluationTime& time() const { return time_; }
  const FailOn& fail_on() const { return fail_on_; }

 private:
  void FinishPolicyReviews(v1::DecideObjectsResponse& response);
  void TrustNodesUnlessInDoubt();

  const ExplainOptions& options_;
  const ClusterOptions* cluster_;
  const report::Format& format_;
  NowFlag now_flag_;
  bool prefers_own_time_ = false;
  FailOn fail_on_;
  Decider decider_;
  v1::DecideObjectsRequest request_;
  Evidence evidence_;
  EvaluationTime time_;
};

}  // namespace kverdict::cli
