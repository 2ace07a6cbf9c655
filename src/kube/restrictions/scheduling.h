#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "kube/field.h"
#include "kube/object.h"
#include "kube/restrictions/requirement.h"

namespace kverdict::kube::restrictions {

// Stands for a Node's name among its labels. No label can have this key.
inline constexpr absl::string_view kNodeNameKey = "(name)";

struct Taint {
  absl::string_view key;
  absl::string_view value;
  absl::string_view effect;
};

// The taints that keep pods off a Node. Those that report a passing condition are left out.
std::vector<Taint> ReadBlockingTaints(const Field& node);

struct Toleration {
  bool ToleratesEveryKey() const;

  Requirement taint;         // Of the taint's key and value.
  absl::string_view effect;  // Empty for all.
};

// Which Nodes a pod may run on.
struct Scheduling {
  using Term = std::vector<Requirement>;  // All must match.

  static Scheduling Read(const Field& pod_spec);

  bool Admits(const Object& node, const std::vector<Taint>& taints) const;

  Term node_selector;
  std::optional<std::vector<Term>> affinity;  // One must match.
  std::vector<Toleration> tolerations;
  std::string key;  // Equal for equal constraints.
};

}  // namespace kverdict::kube::restrictions
