#include "input/text.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace kverdict::cli {

size_t LineAt(absl::string_view text, size_t offset) {
  const absl::string_view before = text.substr(0, offset);
  return 1 + static_cast<size_t>(std::count(before.begin(), before.end(), '\n'));
}

absl::string_view LineText(absl::string_view text, size_t line) {
  for (const absl::string_view candidate : absl::StrSplit(text, '\n')) {
    if (--line == 0) return candidate;
  }
  return "";
}

bool IsRedacted(absl::string_view key) { return absl::StrContains(key, "***HIDDEN***"); }

absl::Status ErrorAtLine(size_t line, absl::string_view problem) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line, ": ", problem));
}

absl::Status InFile(absl::string_view name, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(name, ": ", status.message())};
}

}  // namespace kverdict::cli
