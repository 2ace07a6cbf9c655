#include "report/sizing/totals.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "values/sizing/totals.h"
#include "values/text.h"

namespace kverdict::report {
namespace {

void AddLines(std::string name, const v1::RequestTotals& sums, Totals& totals) {
  const auto cpu = [](const v1::RequestSum& sum) {
    return ReadableQuantity(sum.cpu_millicores(), Scale::kMilli);
  };
  const auto memory = [](const v1::RequestSum& sum) {
    return ReadableQuantity(sum.memory_bytes(), Scale::kOne);
  };
  totals.lines.push_back({std::move(name), "cpu", cpu(sums.current()), cpu(sums.recommended()),
                          cpu(sums.effective())});
  totals.lines.push_back(
      {"", "memory", memory(sums.current()), memory(sums.recommended()), memory(sums.effective())});
}

void AddHolds(std::string title, const v1::RequestTotals& sums, Totals& totals) {
  if (sums.held_back().empty()) return;
  Totals::Holds& holds = totals.holds.emplace_back();
  holds.title = std::move(title);
  for (const v1::RequestTotals::HeldBack& held : sums.held_back()) {
    holds.rules.push_back(
        {.label = held.rule(),
         .text = absl::StrCat(ReadableHold(held), ", in ", Counted(held.workloads(), "workload")),
         .rule = held.rule()});
  }
}

}  // namespace

std::optional<Totals> TotalsOf(const v1::DecideObjectsResponse& response, bool verbose) {
  const v1::RequestTotals& run = response.totals();
  if (run.workloads() < 2 && run.held_back().empty()) return std::nullopt;
  Totals totals = {
      .title = "Requests in total",
      .tally = absl::StrCat(Counted(run.workloads(), "workload"), ", ", Counted(run.pods(), "pod")),
      .headings = {"Namespace", "Resource", "Current", "Recommended", "Effective"}};
  AddHolds("Held back, largest first", run, totals);
  if (run.workloads() < 2) return totals;

  const bool several = response.namespace_totals_size() > 1;
  for (const v1::NamespaceTotals& each : response.namespace_totals()) {
    AddLines(each.namespace_(), each.totals(), totals);
    if (verbose && several) {
      AddHolds(absl::StrCat("Held back in ", each.namespace_()), each.totals(), totals);
    }
  }
  if (several) AddLines("(all)", run, totals);
  return totals;
}

}  // namespace kverdict::report
