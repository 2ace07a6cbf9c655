#include "cli/names.h"

#include <fnmatch.h>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "decisions/registry.h"
#include "library/catalogue.h"
#include "values/text.h"

namespace kverdict::cli {

bool SameName(absl::string_view a, absl::string_view b) {
  const auto letters = [](absl::string_view name) {
    return absl::StrReplaceAll(name, {{"-", ""}, {"_", ""}});
  };
  return absl::EqualsIgnoreCase(letters(a), letters(b));
}

std::string DecisionNames() {
  return absl::StrJoin(decisions::All(), ", ", [](std::string* out, const auto* decision) {
    absl::StrAppend(out, decision->traits().name);
  });
}

absl::StatusOr<v1::Decision> ParseDecision(absl::string_view name) {
  for (const decisions::Descriptor* decision : decisions::All()) {
    if (SameName(decision->traits().name, name)) return decision->traits().decision;
  }
  return absl::InvalidArgumentError(absl::StrCat(Quoted(name), " is not one of ", DecisionNames()));
}

absl::StatusOr<std::vector<const Rule*>> MatchRules(const std::string& pattern) {
  std::vector<const Rule*> matching;
  std::vector<absl::string_view> similar;
  for (const Rule* rule : rules::Catalogue()) {
    if (fnmatch(pattern.c_str(), std::string(rule->id).c_str(), 0) == 0) matching.push_back(rule);
    if (absl::StrContains(rule->id, pattern)) similar.push_back(rule->id);
  }
  if (!matching.empty()) return matching;
  return absl::InvalidArgumentError(
      absl::StrCat("no rule matches ", Quoted(pattern), "; ",
                   similar.empty() ? "" : absl::StrCat("it is part of ", NameSome(similar), "; "),
                   "kverdict rules lists them all"));
}

}  // namespace kverdict::cli
