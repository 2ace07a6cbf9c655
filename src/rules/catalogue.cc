#include "rules/catalogue.h"

#include <algorithm>
#include <array>

#include "rules/input.h"
#include "rules/mcm.h"
#include "rules/phase.h"
#include "rules/remediation.h"
#include "rules/restrictions.h"

namespace kverdict::rules {
namespace {

template <size_t... kSizes>
constexpr auto Join(const std::array<const Rule*, kSizes>&... families) {
  std::array<const Rule*, (kSizes + ...)> all{};
  auto next = all.begin();
  ((next = std::copy(families.begin(), families.end(), next)), ...);
  return all;
}

constexpr auto kCatalogue =
    Join(remediation::kAll, mcm::kAll, phase::kAll, restrictions::kAll, input::kAll);

}  // namespace

absl::Span<const Rule* const> Catalogue() { return kCatalogue; }

const Rule* FindRule(absl::string_view id) {
  const auto* const found = std::find_if(kCatalogue.begin(), kCatalogue.end(),
                                         [id](const Rule* rule) { return rule->id == id; });
  return found == kCatalogue.end() ? nullptr : *found;
}

}  // namespace kverdict::rules
