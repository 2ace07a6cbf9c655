// The rules that need nothing but a check's own settings.
#pragma once

#include "absl/strings/string_view.h"
#include "decisions/policy/core/facts.h"
#include "values/finding.h"

namespace kverdict::policy {

// The settings must not be stopped.
void JudgeSettings(const Settings& settings, Findings& findings);

bool NeverRemediates(const remediation::Bounds& bounds);

// The first entry that takes a Node for unhealthy when Ready has this status. Null if none does.
const Condition* FindReadyCheck(const Settings& settings, absl::string_view status);

}  // namespace kverdict::policy
