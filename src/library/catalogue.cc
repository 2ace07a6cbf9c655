#include "library/catalogue.h"

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "causes/part.h"
#include "decisions/registry.h"
#include "objects/rules.h"

namespace kverdict::rules {

absl::Span<const Rule* const> Catalogue() {
  static const auto* const kCatalogue = [] {
    auto* all = new std::vector<const Rule*>;
    const auto add = [all](absl::Span<const Rule* const> family) {
      all->insert(all->end(), family.begin(), family.end());
    };
    for (const decisions::Descriptor* decision : decisions::All()) add(decision->traits().rules);
    for (const causes::Part& part : causes::Parts()) add(part.rules);
    add(input::kAll);
    return all;
  }();
  return *kCatalogue;
}

const Rule* FindRule(absl::string_view id) {
  static const auto* const kById = [] {
    auto* by_id = new absl::flat_hash_map<absl::string_view, const Rule*>;
    for (const Rule* rule : Catalogue()) by_id->emplace(rule->id, rule);
    return by_id;
  }();
  const auto found = kById->find(id);
  return found == kById->end() ? nullptr : found->second;
}

}  // namespace kverdict::rules
