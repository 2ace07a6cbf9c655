#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/reader/placement/requirement.h"
#include "objects/field.h"
#include "objects/object.h"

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

  // Add what admission gives a pod: a map of labels that its Node must have, and tolerations.
  void Select(const Field& labels);
  void Tolerate(const Field& list);

  // As Select, for a running Pod's labels. Where it differs in a key, it is of an older template.
  void SelectByOtherKeys(const Field& labels);

  // The Node must have this much of a resource other than cpu and memory.
  void Need(absl::string_view resource, int64_t count);

  // By all but `affinity`.
  bool Admits(const Object& node, const std::vector<Taint>& taints) const;

  Term node_selector;
  std::optional<std::vector<Term>> affinity;  // One must match.
  std::vector<Toleration> tolerations;
  std::vector<std::pair<std::string, int64_t>> needs;
  std::string key;  // Equal for equal constraints.
};

// Tests whether Nodes match one of some affinity terms. When the terms are many, Nodes that agree
// in the labels that they mention share one test.
class AnyTerm {
 public:
  explicit AnyTerm(std::vector<const Scheduling::Term*> terms);

  bool Matches(const Object& node);

 private:
  std::vector<const Scheduling::Term*> terms_;
  absl::flat_hash_set<absl::string_view> keys_;  // Empty if the terms are few.
  absl::flat_hash_map<std::string, bool> by_labels_;
};

}  // namespace kverdict::kube::restrictions
