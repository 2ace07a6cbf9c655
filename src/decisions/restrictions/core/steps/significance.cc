// Step 5: changes too small to be worth restarting the pods.

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"

namespace kverdict::restrictions {
namespace {

constexpr int64_t kLeastPercent = 5;
constexpr PerResource<int64_t> kLeastAmount = {10, 10 * kMebibyte};

}  // namespace

void DropInsignificantChange(Proposal& proposal) {
  const int64_t current = proposal.current().value_or(0);
  const int64_t value = proposal.value.value_or(0);
  if (current == 0 || value == 0 || value == current) return;
  const int64_t difference = std::abs(value - current);
  const int64_t least = kLeastAmount[proposal.resource()];
  if (difference >= least && difference * 100 >= current * kLeastPercent) return;
  proposal.YieldTo(
      {.rule = rule::kInsignificantChange,
       .bound = current,
       .reason = absl::StrCat("A change of under ", kLeastPercent, "% or under ",
                              ValueText(proposal.field, least), " is not worth a restart")});
}

}  // namespace kverdict::restrictions
