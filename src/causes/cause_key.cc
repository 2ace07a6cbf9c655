#include <algorithm>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "causes/rules.h"
#include "causes/story.h"
#include "values/time.h"

namespace kverdict::causes {
namespace {

namespace rule = rules::cause;

constexpr size_t kTimeBytes = 20;  // 2026-03-10T12:00:00Z
constexpr size_t kShortestId = 16;

bool IsDigit(char byte) { return absl::ascii_isdigit(static_cast<unsigned char>(byte)); }

bool IsInWord(char byte) {
  return absl::ascii_isalnum(static_cast<unsigned char>(byte)) || byte == '-' || byte == '.';
}

bool IsAge(absl::string_view word) {
  return word.size() > 1 && IsDigit(word.front()) && !IsDigit(word.back()) &&
         word.find_first_not_of("0123456789dhms") == absl::string_view::npos;
}

bool IsId(absl::string_view word) {
  word = absl::StripPrefix(word, "i-");
  return word.size() >= kShortestId &&
         word.find_first_not_of("0123456789abcdef-") == absl::string_view::npos;
}

std::string Blanked(absl::string_view text, const std::vector<absl::string_view>& own_names) {
  std::string key;
  while (!text.empty()) {
    auto size = static_cast<size_t>(absl::c_find_if_not(text, IsInWord) - text.begin());
    absl::string_view word = absl::StripSuffix(text.substr(0, size), ".");
    bool varies = IsAge(word) || IsId(word) || absl::c_linear_search(own_names, word);
    if (size > 10 && text[10] == 'T' && ParseTime(text.substr(0, kTimeBytes)).ok()) {
      word = text.substr(0, kTimeBytes);
      varies = true;
    }
    size = std::max<size_t>(word.size(), 1);
    absl::StrAppend(&key, varies && !word.empty() ? "*" : text.substr(0, size));
    text.remove_prefix(size);
  }
  return key;
}

}  // namespace

std::string CauseKey(const v1::Finding& finding, absl::string_view subject_name) {
  const absl::string_view id = finding.rule();
  // Their messages are full of addresses and IDs, and each of their cases has its own remedy.
  if (id == rule::kNodeUnlinked.id || id == rule::kCsrPending.id) {
    return absl::StrCat(id, " ", WithoutCommands(finding.remedy(), finding.commands()));
  }
  std::vector<absl::string_view> own_names = {subject_name};
  const bool about_own = id == rule::kInfrastructure.id || id == rule::kBootstrap.id;
  // One budget holds another Pod on each Node.
  const bool by_budget = absl::StartsWith(id, "drain.") && !finding.related_objects().empty() &&
                         finding.related_objects(0).kind() == "PodDisruptionBudget";
  for (const v1::ObjectReference& object : finding.related_objects()) {
    if (about_own || object.kind() == "Node" || (by_budget && object.kind() == "Pod")) {
      own_names.emplace_back(object.name());
    }
  }
  return absl::StrCat(id, " ", Blanked(finding.message(), own_names));
}

std::string StateKey(absl::string_view state) { return Blanked(state, {}); }

}  // namespace kverdict::causes
