#pragma once

#include "absl/strings/string_view.h"

namespace kverdict {

// An entry of the catalogue. Each header beside this one defines a family of them as
// `inline constexpr Rule` in the namespace kverdict::rules::<family>, and lists them in
// `inline constexpr std::array kAll = {&kFirst, ...}`, in the order in which they are evaluated.
struct Rule {
  absl::string_view id;       // Part of the public interface.
  absl::string_view summary;  // One sentence: when it fires and what follows.
  absl::string_view remedy;   // What a person can do, in general. A finding may say more.
};

}  // namespace kverdict
