#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kverdict::causes::owner {

// A semantic version. The views point into the text that was parsed.
struct Semver {
  absl::string_view text = {};
  uint64_t major_number = 0;
  uint64_t minor_number = 0;
  uint64_t patch_number = 0;
  absl::string_view pre_release = {};
  absl::string_view build = {};
};

// As tolerant as Cluster API: `v1.33.4-rc.1+build.2`, also without the `v`, or just `1.33`.
absl::StatusOr<Semver> ParseSemver(absl::string_view text);

// Whether Cluster API takes the step from `from` to `to` as an upgrade. Between equal versions the
// build tags decide: numbers in them have an order, and any change of a word is an upgrade.
bool IsUpgrade(const Semver& from, const Semver& to);

}  // namespace kverdict::causes::owner
