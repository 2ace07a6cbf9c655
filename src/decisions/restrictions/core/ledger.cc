#include "decisions/restrictions/core/ledger.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "values/finding.h"
#include "values/interruption.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::restrictions {
namespace {

// Sorts as the enum's names do, which is not the order of its numbers.
int RankByName(v1::Resource resource) {
  constexpr std::array kByName = {v1::RESOURCE_UNSPECIFIED,   v1::RESOURCE_CPU,
                                  v1::RESOURCE_CPU_LIMIT,     v1::RESOURCE_CPU_REQUEST,
                                  v1::RESOURCE_MEMORY,        v1::RESOURCE_MEMORY_LIMIT,
                                  v1::RESOURCE_MEMORY_REQUEST};
  return static_cast<int>(std::find(kByName.begin(), kByName.end(), resource) - kByName.begin());
}

std::tuple<const std::string&, const std::string&, int, const std::string&> Identity(
    const v1::Restriction& entry) {
  return {entry.rule(), entry.container(), RankByName(entry.resource()), entry.origin()};
}

std::string Remedy(const Entry& entry) {
  const absl::string_view advice = entry.remedy.empty() ? entry.rule.remedy : entry.remedy;
  std::string remedy = entry.origin.empty()
                           ? std::string(advice)
                           : absl::StrCat(advice, " See ", OneLine(Echo(entry.origin)), ".");
  if (entry.until != kUnknownTime) {
    absl::StrAppend(&remedy, " The wait ends at ", TimeText(entry.until), ".");
  }
  return remedy;
}

}  // namespace

void Ledger::Add(Entry entry) {
  constexpr size_t kRuleAndRemedyBytes = 160;
  if (InterruptedAfterWriting(kRuleAndRemedyBytes + entry.message.size() + entry.container.size() +
                              2 * entry.origin.size())) {
    return;
  }
  v1::Restriction& out = *entries_.Add();
  out.set_rule(entry.rule.id.data(), entry.rule.id.size());
  out.set_source(absl::StartsWith(entry.rule.id, "system.") ? v1::RESTRICTION_SOURCE_SYSTEM
                                                            : v1::RESTRICTION_SOURCE_USER);
  out.set_effect(entry.effect);
  out.set_resource(entry.resource);
  out.set_severity(entry.severity.value_or(entry.rule.severity));
  out.set_remedy(Remedy(entry));
  if (entry.remedy.empty() && !entry.rule.command.empty()) {
    Suggest(*out.mutable_remedy(), *out.mutable_commands(),
            MakeCommand(std::string(entry.rule.command)));
  }
  out.set_message(std::move(entry.message));
  if (!entry.container.empty()) out.set_container(entry.container.data(), entry.container.size());
  if (!entry.threshold.empty()) out.set_threshold(std::move(entry.threshold));
  if (!entry.origin.empty()) out.set_origin(entry.origin.data(), entry.origin.size());
  if (entry.until != kUnknownTime) SetTimestamp(entry.until, *out.mutable_next_eligible_time());
}

void Ledger::Close() {
  if (entries_.size() < 2) return;
  std::stable_sort(entries_.pointer_begin(), entries_.pointer_end(),
                   [](const v1::Restriction* a, const v1::Restriction* b) {
                     return Identity(*a) < Identity(*b);
                   });
  int kept = 1;
  for (int i = 1; i < entries_.size(); ++i) {
    if (Identity(entries_[i]) != Identity(entries_[kept - 1])) entries_.SwapElements(kept++, i);
  }
  entries_.DeleteSubrange(kept, entries_.size() - kept);
}

}  // namespace kverdict::restrictions
