#include "objects/doubt/pages.h"

#include "absl/strings/str_cat.h"
#include "objects/rules.h"
#include "values/text.h"

namespace kverdict::kube {

void Pages::Add(const ListPart& part, const std::string& source) {
  constexpr size_t kBytesPerPage = 384;
  const auto [page, added] = lists_[{part.group, part.kind, part.resource_version}].try_emplace(
      Position(part.remaining, part.continue_token));
  if (added) {
    page->second.source = source.empty() ? "a document" : source;
    bytes_ += kBytesPerPage + part.group.size() + part.kind.size() + source.size();
  }
  page->second.items.insert(part.items.begin(), part.items.end());
  bytes_ += 2 * sizeof(size_t) * part.items.size();
}

std::vector<Doubt> Pages::Unfinished() const {
  std::vector<Doubt> doubts;
  for (const auto& [list, pages] : lists_) {
    const auto last = pages.find(Position());
    // A page follows another if it and what remains after it are what remained after the other.
    absl::flat_hash_set<int64_t> starts;
    for (const auto& [position, page] : pages) {
      if (!page.items.empty()) starts.insert(position.first + std::ssize(page.items));
    }
    for (const auto& [position, page] : pages) {
      const int64_t remaining = position.first;
      if (last != pages.end() && remaining <= std::ssize(last->second.items)) continue;
      if (remaining > 0 && starts.contains(remaining)) continue;
      const std::string& kind = std::get<1>(list);
      doubts.push_back(
          {.group = std::get<0>(list),
           .kind = kind,
           .reason = absl::StrCat(
               page.source, " is one page of a longer list", kind.empty() ? "" : " of the kind ",
               Echo(kind), ", and the input lacks ",
               remaining > 0 ? absl::StrCat("some or all of the ", remaining, " that follow")
                             : "the last page"),
           .remedy = std::string(rules::input::kPartialList.remedy)});
      break;
    }
  }
  return doubts;
}

}  // namespace kverdict::kube
