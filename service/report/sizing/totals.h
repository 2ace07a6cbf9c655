// The right-sizing totals of a report, in no format yet.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "decisions/summary.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::report {

struct Totals {
  // A rule is each note's label, and what it holds back the text.
  struct Holds {
    std::string title;  // "Held back, largest first".
    std::vector<decisions::Note> rules;
  };

  std::string title;  // "Requests in total".
  std::string tally;  // "4 workloads, 8 pods".
  std::vector<std::string> headings;
  // A cell for each heading. Two lines for each namespace and, if there are several, for all. An
  // empty first cell goes on from the line above. None for one workload, whose row says the same.
  std::vector<std::vector<std::string>> lines;
  std::vector<Holds> holds;  // Of the run, and then with `verbose` of each namespace.
};

// Nothing if there is nothing to add to the workloads' rows.
std::optional<Totals> TotalsOf(const v1::DecideObjectsResponse& response, bool verbose);

}  // namespace kverdict::report
