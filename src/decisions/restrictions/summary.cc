#include "decisions/restrictions/summary.h"

#include <array>
#include <string>
#include <utility>

#include "values/time.h"

namespace kverdict::restrictions {
namespace {

using decisions::Summary;
using decisions::Tone;

using Column = std::pair<const char*, const std::string& (v1::ResourceValues::*)() const>;
constexpr std::array<Column, 4> kColumns = {
    {{"cpu request", &v1::ResourceValues::cpu_request},
     {"cpu limit", &v1::ResourceValues::cpu_limit},
     {"memory request", &v1::ResourceValues::memory_request},
     {"memory limit", &v1::ResourceValues::memory_limit}}};

void AddValues(const v1::ContainerSizing& container, bool verbose, Summary& summary) {
  for (const auto& [name, value] : kColumns) {
    const std::string& current = (container.current().*value)();
    const std::string& recommended = (container.recommended().*value)();
    const std::string& effective = (container.effective().*value)();
    if (recommended == current && effective == current && (!verbose || current.empty())) continue;
    const Tone tone = effective == recommended ? Tone::kGood : Tone::kDoubtful;
    summary.lines.push_back(
        {{container.name()}, {name}, {current}, {recommended}, {effective, tone}});
  }
}

std::string StatusWords(v1::AutomationStatus status) {
  if (status == v1::AUTOMATION_STATUS_NOT_ENABLED) return "advice only";
  if (status == v1::AUTOMATION_STATUS_LIMITED_BY_SYSTEM_AND_USER) return "limited by both";
  return decisions::EnumWords(AutomationStatus_Name(status), "AUTOMATION_STATUS_");
}

}  // namespace

std::vector<absl::string_view> Headings() {
  return {"Container", "Field", "Current", "Recommended", "Effective", "Automation"};
}

Summary Summarize(const v1::ExplainRestrictionsResponse& answer, bool verbose) {
  Summary summary;
  for (const v1::ContainerSizing& container : answer.containers()) {
    AddValues(container, verbose, summary);
  }
  AddNotes(answer.restrictions(), summary);
  if (summary.lines.empty()) summary.lines = {{{""}, {"no change"}, {""}, {""}, {""}}};
  summary.lines.front().push_back({StatusWords(answer.status()), ToneOf(summary)});
  if (answer.has_next_eligible_time()) {
    summary.notes.push_back({"Next change due", TimeText(absl::FromUnixSeconds(
                                                    answer.next_eligible_time().seconds()))});
  }
  if (verbose && !answer.patch().empty()) summary.notes.push_back({"Patch", answer.patch()});
  if (verbose && !answer.proposed_patch().empty()) {
    summary.notes.push_back({"Proposed patch", answer.proposed_patch()});
  }
  return summary;
}

}  // namespace kverdict::restrictions
