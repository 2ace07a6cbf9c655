#include "decisions/policy/core/unknowns.h"

namespace kverdict::policy {

std::string PlaceholdersOf(absl::string_view text) {
  std::string placeholders;
  size_t open = text.find('{', 1);
  while (open != absl::string_view::npos) {
    size_t next = open + 1;
    if (text[open - 1] == '$' || text[open - 1] == '{') {
      const absl::string_view closer = text[open - 1] == '$' ? "}" : "}}";
      const size_t close = text.find(closer, open);
      if (close == absl::string_view::npos) break;
      next = close + closer.size();
      placeholders.append(text.data() + open - 1, next - open + 1);
    }
    open = text.find('{', next);
  }
  return placeholders;
}

Truth Equal(absl::string_view a, absl::string_view b) {
  if (a == b) return Truth::kYes;
  return PlaceholdersOf(a) == PlaceholdersOf(b) ? Truth::kNo : Truth::kUnknown;
}

}  // namespace kverdict::policy
