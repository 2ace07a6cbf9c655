#include "input/text.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace kverdict::cli {

absl::string_view LineText(absl::string_view text, size_t line) {
  for (const absl::string_view candidate : absl::StrSplit(text, '\n')) {
    if (--line == 0) return candidate;
  }
  return "";
}

absl::Status InFile(absl::string_view name, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(name, ": ", status.message())};
}

}  // namespace kverdict::cli
