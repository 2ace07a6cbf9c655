#include "cli/fail_on.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "cli/names.h"
#include "decisions/registry.h"
#include "values/finding.h"
#include "values/text.h"

namespace kverdict::cli {

absl::Status FailOn::AddRules(const std::string& pattern) {
  const absl::StatusOr<std::vector<const Rule*>> rules = MatchRules(pattern);
  if (!rules.ok()) return rules.status();
  for (const Rule* rule : *rules) ids_.insert(rule->id);
  return absl::OkStatus();
}

absl::Status FailOn::SetSeverity(absl::string_view name) {
  for (const v1::Severity severity :
       {v1::SEVERITY_NOTE, v1::SEVERITY_WARNING, v1::SEVERITY_ERROR}) {
    if (!SameName(SeverityName(severity), name)) continue;
    severity_ = severity;
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(name), " is not one of note, warning, error"));
}

std::string FailOn::Reason(const v1::DecideObjectsResponse& response) const {
  return Reason(
      [&response](decisions::FiredRule fired) { decisions::ForEachRule(response, fired); });
}

std::string FailOn::Reason(absl::FunctionRef<void(decisions::FiredRule)> for_each_rule) const {
  const bool by_severity = severity_ != v1::SEVERITY_UNSPECIFIED;
  if (ids_.empty() && !by_severity) return "";
  std::set<absl::string_view> named;
  std::set<absl::string_view> severe;
  for_each_rule([&](absl::string_view id, v1::Severity severity) {
    if (ids_.contains(id)) named.insert(id);
    if (by_severity && severity >= severity_) severe.insert(id);
  });
  const std::set<absl::string_view>& fired = named.empty() ? severe : named;
  if (fired.empty()) return "";
  return absl::StrCat(named.empty() ? "--fail-on-severity: " : "--fail-on: ",
                      NameSome(std::vector<absl::string_view>(fired.begin(), fired.end())),
                      " fired");
}

}  // namespace kverdict::cli
