#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "objects/field.h"
#include "values/text.h"

// Checks on the strings of an object, beyond their type.
namespace kverdict::kube {

// One of the strings that a field may hold, and what it stands for.
template <typename T>
struct Choice {
  absl::string_view text;
  T value;
};

// What the field's string stands for. Any other string, or none, fails its Reading and gives T{}.
template <typename T, size_t kCount>
T RequiredChoice(const Field& field, const std::array<Choice<T>, kCount>& choices) {
  const absl::string_view text = field.String();
  for (const Choice<T>& choice : choices) {
    if (choice.text == text) return choice.value;
  }
  const auto spell = [](std::string* out, const Choice<T>& choice) {
    absl::StrAppend(out, choice.text);
  };
  field.Fail(absl::StrCat(Quoted(text), " is not one of ", absl::StrJoin(choices, ", ", spell)));
  return T{};
}

// As RequiredChoice, but an absent or empty string is T{} and no failure.
template <typename T, size_t kCount>
T OptionalChoice(const Field& field, const std::array<Choice<T>, kCount>& choices) {
  return field.String().empty() ? T{} : RequiredChoice(field, choices);
}

// Whether the field holds a string, even an empty one. Another type fails its Reading.
inline bool HasString(const Field& field) { return !field.String().empty() || field.present(); }

// Fails at `path` unless the API version `given` is one that the reader knows.
inline void RequireApiVersion(Reading& reading, absl::string_view path, absl::string_view given,
                              absl::Span<const absl::string_view> known) {
  if (std::find(known.begin(), known.end(), given) != known.end()) return;
  reading.Fail(path, absl::StrCat(Quoted(given), " is not read; export the object as ",
                                  absl::StrJoin(known, " or ")));
}

}  // namespace kverdict::kube
