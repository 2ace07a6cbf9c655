// Texts in a template, where `${...}` and `{{...}}` stand for anything.
#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace kverdict::policy {

// In this order, so that "and" is the lesser of two and "or" the greater.
enum class Truth : uint8_t { kNo, kUnknown, kYes };

// Placeholders for what a manifest leaves out.
inline constexpr absl::string_view kNoNamespace = "${no namespace}";
inline constexpr absl::string_view kUnknownValue = "${unknown value}";

// The placeholders of a text, one after the other. Empty if it has none.
std::string PlaceholdersOf(absl::string_view text);

inline bool HasPlaceholder(absl::string_view text) { return !PlaceholdersOf(text).empty(); }

// Yes if they are identical, else no if they hold the same placeholders, else unknown.
Truth Equal(absl::string_view a, absl::string_view b);

}  // namespace kverdict::policy
