#include "decisions/restrictions/summary.h"

#include <array>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "values/sizing/totals.h"
#include "values/text.h"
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

std::string Readable(absl::string_view field, const std::string& quantity) {
  if (!absl::StartsWith(field, "memory")) return quantity;
  const absl::StatusOr<int64_t> bytes = ParseQuantity(quantity, Scale::kOne);
  return bytes.ok() ? ReadableQuantity(*bytes, Scale::kOne) : quantity;
}

void AddValues(const v1::ContainerSizing& container, bool verbose, Summary& summary) {
  for (const auto& [name, value] : kColumns) {
    const std::string& current = (container.current().*value)();
    const std::string& recommended = (container.recommended().*value)();
    const std::string& effective = (container.effective().*value)();
    if (recommended == current && effective == current && (!verbose || current.empty())) continue;
    const Tone tone = effective == recommended ? Tone::kGood : Tone::kDoubtful;
    summary.lines.push_back({{container.name()},
                             {name},
                             {Readable(name, current)},
                             {Readable(name, recommended)},
                             {Readable(name, effective), tone}});
  }
}

void AddTotal(const v1::RequestTotals& totals, Scale scale, bool verbose, Summary& summary) {
  const bool cpu = scale == Scale::kMilli;
  const auto count = cpu ? &v1::RequestSum::cpu_millicores : &v1::RequestSum::memory_bytes;
  const int64_t current = (totals.current().*count)();
  const int64_t recommended = (totals.recommended().*count)();
  const int64_t effective = (totals.effective().*count)();
  if (recommended == current && effective == current && (!verbose || current == 0)) return;
  summary.lines.push_back({{absl::StrCat("(", Counted(totals.pods(), "pod"), ")")},
                           {cpu ? "cpu total" : "memory total"},
                           {ReadableQuantity(current, scale)},
                           {ReadableQuantity(recommended, scale)},
                           {ReadableQuantity(effective, scale),
                            effective == recommended ? Tone::kGood : Tone::kDoubtful}});
}

void AddPodPatches(absl::string_view label,
                   const google::protobuf::Map<std::string, std::string>& patches,
                   Summary& summary) {
  std::map<std::string, std::string> by_name;
  for (const auto& entry : patches) by_name.emplace(entry.first, entry.second);
  for (const auto& [pod, patch] : by_name)
    summary.notes.push_back({absl::StrCat(label, pod), patch});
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
  // The totals of one container in one pod are its own values.
  if (answer.has_totals() && (answer.totals().pods() != 1 || answer.containers_size() > 1)) {
    AddTotal(answer.totals(), Scale::kMilli, verbose, summary);
    AddTotal(answer.totals(), Scale::kOne, verbose, summary);
  }
  AddNotes(answer.restrictions(), summary);
  if (summary.lines.empty()) summary.lines = {{{""}, {"no change"}, {""}, {""}, {""}}};
  summary.lines.front().push_back({StatusWords(answer.status()), ToneOf(summary)});
  if (answer.has_next_eligible_time()) {
    summary.notes.push_back({"Next change due", TimeText(absl::FromUnixSeconds(
                                                    answer.next_eligible_time().seconds()))});
  }
  for (const v1::RequestTotals::HeldBack& held : answer.totals().held_back()) {
    if (verbose) summary.notes.push_back({"Held back by " + held.rule(), ReadableHold(held)});
  }
  if (verbose && !answer.patch().empty()) summary.notes.push_back({"Patch", answer.patch()});
  if (verbose && !answer.proposed_patch().empty()) {
    summary.notes.push_back({"Proposed patch", answer.proposed_patch()});
  }
  if (verbose) {
    AddPodPatches("Patch for Pod ", answer.pod_patches(), summary);
    AddPodPatches("Proposed patch for Pod ", answer.proposed_pod_patches(), summary);
  }
  return summary;
}

}  // namespace kverdict::restrictions
