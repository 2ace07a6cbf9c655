#include "rules/catalogue.h"

#include <algorithm>
#include <array>

#include "rules/input.h"
#ifdef HAS_mcm
#include "rules/mcm.h"
#endif
#ifdef HAS_phase
#include "rules/phase.h"
#endif
#ifdef HAS_remediation
#include "rules/remediation.h"
#endif
#ifdef HAS_restrictions
#include "rules/restrictions.h"
#endif

namespace kverdict::rules {
namespace {

template <size_t... kSizes>
constexpr auto Join(const std::array<const Rule*, kSizes>&... families) {
  std::array<const Rule*, (kSizes + ...)> all{};
  auto next = all.begin();
  ((next = std::copy(families.begin(), families.end(), next)), ...);
  return all;
}

constexpr auto kCatalogue = Join(
#ifdef HAS_remediation
    remediation::kAll,
#endif
#ifdef HAS_mcm
    mcm::kAll,
#endif
#ifdef HAS_phase
    phase::kAll,
#endif
#ifdef HAS_restrictions
    restrictions::kAll,
#endif
    input::kAll);

}  // namespace

absl::Span<const Rule* const> Catalogue() { return kCatalogue; }

const Rule* FindRule(absl::string_view id) {
  const auto* const found = std::find_if(kCatalogue.begin(), kCatalogue.end(),
                                         [id](const Rule* rule) { return rule->id == id; });
  return found == kCatalogue.end() ? nullptr : *found;
}

}  // namespace kverdict::rules
