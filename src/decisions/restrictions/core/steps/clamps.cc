// Step 3: the ranges that a VerticalPodAutoscaler and the configuration set.

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"

namespace kverdict::restrictions {
namespace {

// The CPU limit has no such settings.
constexpr PerField<const Rule*> kMinimumRules = {
    &rule::kCpuRequestMinimum, nullptr, &rule::kMemoryRequestMinimum, &rule::kMemoryLimitMinimum};
constexpr PerField<const Rule*> kMaximumRules = {
    &rule::kCpuRequestMaximum, nullptr, &rule::kMemoryRequestMaximum, &rule::kMemoryLimitMaximum};

void ClampToVpa(Proposal& proposal, const Rule& rule, absl::string_view key, Amount bound) {
  const std::string& origin = proposal.run.VpaOrigin();
  proposal.YieldTo({.rule = rule,
                    .bound = bound,
                    .origin = origin,
                    .reason = absl::StrCat(OriginOr(origin, "The VerticalPodAutoscaler"), " sets ",
                                           key, " to ", ValueText(proposal.field, bound))});
}

void ClampToSetting(Proposal& proposal, const Rule& rule, absl::string_view name,
                    const Setting<int64_t>& bound) {
  proposal.YieldTo({.rule = rule,
                    .bound = bound.value,
                    .origin = bound.origin(),
                    .reason = absl::StrCat("The ", name, SourceOf(bound), " is ",
                                           ValueText(proposal.field, bound.value))});
}

}  // namespace

void ApplyClamps(Proposal& proposal) {
  if (!IsLimit(proposal.field)) {
    const Amount min = proposal.container.vpa_min[proposal.resource()];
    const Amount max = proposal.container.vpa_max[proposal.resource()];
    if (min && proposal.Below(min)) ClampToVpa(proposal, rule::kVpaMinAllowed, "minAllowed", min);
    if (max && proposal.Above(max)) ClampToVpa(proposal, rule::kVpaMaxAllowed, "maxAllowed", max);
  }
  const FieldSettings& settings = proposal.settings();
  if (settings.minimum.value && proposal.Below(settings.minimum.value)) {
    ClampToSetting(proposal, *kMinimumRules[proposal.field], "minimum", settings.minimum);
  }
  if (settings.maximum.value && proposal.Above(settings.maximum.value)) {
    ClampToSetting(proposal, *kMaximumRules[proposal.field], "maximum", settings.maximum);
  }
}

}  // namespace kverdict::restrictions
