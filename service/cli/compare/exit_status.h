#pragma once

#include "cli/decider.h"
#include "cli/fail_on.h"
#include "report/comparison/model.h"
#include "terminal/exit_status.h"

namespace kverdict::cli {

// As for `explain` on the last answer, but only new findings meet --fail-on and --fail-on-severity.
inline int ExitStatusOf(const report::Comparison& comparison, const v1::DecideObjectsResponse& last,
                        const FailOn& fail_on) {
  const std::string reason = fail_on.Reason([&comparison](decisions::FiredRule fired) {
    for (const report::Step& step : comparison.steps) {
      for (const report::Change& change : step.changes) {
        for (const decisions::Note& note : change.new_findings) {
          if (!note.rule.empty()) fired(note.rule, note.severity);
        }
      }
    }
  });
  if (reason.empty()) return ExitStatusOf(last.results());
  PrintError(reason);
  return kExitRuleFired;
}

}  // namespace kverdict::cli
