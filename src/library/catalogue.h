#pragma once

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "values/rule.h"

namespace kverdict::rules {

// Every rule, family by family.
absl::Span<const Rule* const> Catalogue();

// The rule with this id, or null.
const Rule* FindRule(absl::string_view id);

}  // namespace kverdict::rules
