#pragma once

#include "absl/strings/string_view.h"
#include "kverdict/v1/common.pb.h"

namespace kverdict {

// An entry of the catalogue. Each `rules.h` defines a family of them as `inline constexpr Rule` in
// the namespace kverdict::rules::<family>, and lists them in
// `inline constexpr std::array kAll = {&kFirst, ...}`, in the order in which they are evaluated.
struct Rule {
  absl::string_view id;       // Part of the public interface.
  v1::Severity severity;      // That of its findings, unless the branch that fires it knows better.
  absl::string_view summary;  // One sentence: when it fires and what follows.
  absl::string_view remedy;   // What a person can do, in general. A finding may say more.
  absl::string_view command = {};  // A shell command that goes with `remedy`.
  v1::TargetCluster command_cluster = v1::TARGET_CLUSTER_OWN;
  bool quiet = false;  // It only confirms that all is well, so reports show it on request.
};

namespace rules {

inline constexpr v1::Severity kNote = v1::SEVERITY_NOTE;
inline constexpr v1::Severity kWarning = v1::SEVERITY_WARNING;
inline constexpr v1::Severity kError = v1::SEVERITY_ERROR;

}  // namespace rules
}  // namespace kverdict
