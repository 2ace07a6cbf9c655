// Step 1: whether a controller may change the workload at all.

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

void AddBlock(Evaluation& run, const Rule& rule, absl::string_view origin, std::string reason) {
  reason += ", so this answer is only advice.";
  run.ledger.Add({.rule = rule,
                  .effect = v1::RESTRICTION_EFFECT_BLOCK,
                  .origin = origin,
                  .message = std::move(reason)});
}

bool Disabled(Evaluation& run) {
  const Setting<bool>& enabled = run.settings.enabled;
  if (enabled.Or(true)) return false;
  AddBlock(run, rule::kAutomationDisabled, enabled.origin(),
           absl::StrCat("automationMode is Disabled", SourceOf(enabled)));
  return true;
}

bool LeftOutBySelectors(Evaluation& run) {
  const auto& selectors = run.settings.selectors;
  if (!run.settings.enabled.Or(false) || !selectors.value) return false;
  const auto& labels = run.request.labels();
  int allowing = 0;
  bool allowed = false;
  for (const auto& selector : (*selectors.value)->selectors()) {
    const auto label = labels.find(selector.key());
    const bool matches = label != labels.end() && label->second == selector.value();
    if (selector.allow_automation()) {
      ++allowing;
      allowed |= matches;
    } else if (matches) {
      AddBlock(run, rule::kLabelSelector, selectors.origin(),
               absl::StrCat("A selector", SourceOf(selectors), " denies automation for the label ",
                            Echo(selector.key()), "=", Echo(selector.value())));
      return true;
    }
  }
  if (allowing == 0 || allowed) return false;
  AddBlock(run, rule::kLabelSelector, selectors.origin(),
           absl::StrCat("The workload's labels match none of the ",
                        Counted(allowing, "allowing selector"), SourceOf(selectors)));
  return true;
}

bool Stopped(Evaluation& run) {
  const v1::AutomationConfig* cluster = run.settings.cluster_layer;
  if (cluster == nullptr) return false;
  const bool stop = cluster->settings().stop_all_automation();
  if (!stop && !cluster->settings().cleanup_all_automation()) return false;
  AddBlock(run, rule::kStopAllAutomation, cluster->origin(),
           absl::StrCat("Automation is stopped in the whole cluster by ",
                        stop ? "stopAllAutomation" : "cleanupAllAutomation", " in ",
                        OriginOr(cluster->origin(), "its configuration")));
  return true;
}

}  // namespace

v1::AutomationStatus DecideMode(Evaluation& run) {
  const bool disabled = Disabled(run) || LeftOutBySelectors(run);
  if (Stopped(run)) return v1::AUTOMATION_STATUS_STOPPED;
  if (disabled) return v1::AUTOMATION_STATUS_DISABLED;
  if (!run.settings.enabled.value) return v1::AUTOMATION_STATUS_NOT_ENABLED;
  run.automated = true;
  return v1::AUTOMATION_STATUS_UNSPECIFIED;
}

}  // namespace kverdict::restrictions
