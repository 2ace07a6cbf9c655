// Step 2: containers whose values cannot be changed through the template.

#include <string>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/steps/steps.h"
#include "decisions/restrictions/core/wording.h"

namespace kverdict::restrictions {
namespace {

// The fields in which the recommendation differs, as in "CPU request 50m and CPU limit none".
std::string DifferingFields(const Container& container, const Values& values) {
  std::string text;
  for (const Field field : kFields) {
    if (container.recommended[field] == container.current[field]) continue;
    absl::StrAppend(&text, text.empty() ? "" : " and ", NameOf(field), " ",
                    ValueText(field, values[field]));
  }
  return text;
}

void Freeze(Evaluation& run, Container& container, const Rule& rule, absl::string_view origin,
            absl::string_view reason, absl::string_view afterword = {}) {
  container.frozen = true;
  if (container.recommended == container.current) return;
  const std::string outcome =
      Outcome(run, NameOf(container), DifferingFields(container, container.recommended),
              DifferingFields(container, container.current));
  run.ledger.Add({.rule = rule,
                  .container = container.name(),
                  .origin = origin,
                  .message = absl::StrCat(reason, outcome, afterword)});
}

}  // namespace

void FreezeContainers(Evaluation& run) {
  for (Container& container : run.containers) {
    if (container.injected()) {
      Freeze(run, container, rule::kSidecar, {},
             container.in_pod() || container.in_template()
                 ? "An injector, not the template, sets this sidecar's values"
                 : "Neither the template nor a pod has this container; unless its name is wrong, "
                   "an injector sets its values",
             run.automated ? " The other containers are still handled." : "");
    } else if (container.facts->vpa_policy().disabled()) {
      Freeze(run, container, rule::kVpaModeOff, run.VpaOrigin(),
             "The VerticalPodAutoscaler's policy for this container has mode Off");
    } else if (run.request.pod_level_resources()) {
      Freeze(run, container, rule::kPodLevelResources, {},
             "The template sets resources for the whole pod, which its containers must fit");
    }
  }
}

}  // namespace kverdict::restrictions
