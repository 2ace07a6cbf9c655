#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "values/text.h"

namespace kverdict::cli {

// Ends a message about a name that the input lacks: "; it has a, b".
inline std::string Choices(const std::set<std::string>& names) {
  constexpr size_t kMaxListed = 50;
  if (names.empty()) return "; it has none";
  std::string text = "; it has ";
  size_t listed = 0;
  for (const std::string& name : names) {
    if (listed == kMaxListed) return absl::StrCat(text, " and ", names.size() - listed, " more");
    absl::StrAppend(&text, listed++ == 0 ? "" : ", ", Echo(name));
  }
  return text;
}

}  // namespace kverdict::cli
