#pragma once

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/core/evaluation.h"

// The phrases that messages share. A message is a reason, which its rule writes, and an outcome.
namespace kverdict::restrictions {

// The shortest plain decimal that reads back as `number`: `5`, `7.5`.
std::string NumberText(double number);

absl::string_view NameOf(Resource resource);     // "CPU"
absl::string_view NameOf(Field field);           // "CPU request"
std::string NameOf(const Container& container);  // `container "app"`

// A quantity, or "none". Memory is rounded to be read.
std::string ValueText(Field field, Amount amount);

// The origin, or `unnamed` when the request gives none.
absl::string_view OriginOr(absl::string_view origin, absl::string_view unnamed);

// " (set in Kind/name)", or " (the default)" when no layer sets it.
template <typename T>
std::string SourceOf(const Setting<T>& setting) {
  if (setting.layer == nullptr) return " (the default)";
  return absl::StrCat(" (set in ", OriginOr(setting.origin(), "the configuration"), ")");
}

// The end of a message, from ", so" to the full stop. It says what automation will not do, or else
// how the advice was limited.
std::string Outcome(const Evaluation& run, absl::string_view subject, absl::string_view wanted,
                    absl::string_view allowed);

// `reason` and the outcome for one field, either of whose values may be unset.
std::string FieldMessage(const Evaluation& run, absl::string_view reason,
                         const Container& container, Field field, Amount wanted, Amount allowed);

// The outcome for a container, or a pod's totals, that keeps a resource.
std::string KeptOutcome(const Evaluation& run, absl::string_view owner, Resource resource,
                        const Values& wanted, const Values& current);

}  // namespace kverdict::restrictions
