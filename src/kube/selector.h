#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "kube/field.h"
#include "kube/object.h"

namespace kverdict::kube {

// A Kubernetes label selector. An empty one matches everything.
class Selector {
 public:
  // From `matchLabels` and `matchExpressions`. A malformed one fails the field's Reading.
  static Selector Read(const Field& selector);

  // From a plain map of labels, all of which must match.
  static Selector ReadLabels(const Field& labels);

  // Also requires this label. The views must outlive the selector.
  void Require(absl::string_view key, absl::string_view value);

  bool empty() const { return requirements_.empty(); }

  // The object's kind must declare `metadata{labels}`. A label that is not a string counts as the
  // text that JSON has for it, so a reader that must refuse one checks the selected objects.
  bool Matches(const Object& object) const;

 private:
  friend class LabelIndex;

  enum class Operator : uint8_t { kIn, kNotIn, kExists, kDoesNotExist };
  struct Requirement {
    absl::string_view key;
    Operator op;
    std::vector<absl::string_view> values;  // Sorted and unique.
  };

  void ReadExpression(const Field& expression);

  std::vector<Requirement> requirements_;
};

// Finds the objects that a selector matches without trying them all: only those that meet its
// rarest requirement.
class LabelIndex {
 public:
  explicit LabelIndex(Objects objects);

  // In the order in which the objects were given.
  std::vector<const Object*> Select(const Selector& selector) const;

 private:
  using Positions = std::vector<uint32_t>;

  // For a key that most objects have.
  struct CommonKey {
    Positions without;
    std::vector<absl::string_view> values;
  };

  void FindCommonKeys();
  // The objects that have the requirement's key, and one of its values if it gives any.
  std::vector<const Positions*> Carrying(const Selector::Requirement& requirement) const;
  std::vector<const Positions*> Candidates(const Selector::Requirement& requirement) const;

  std::vector<const Object*> objects_;
  Positions all_;
  absl::flat_hash_map<absl::string_view, Positions> by_key_;
  absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>, Positions> by_label_;
  absl::flat_hash_map<absl::string_view, CommonKey> common_keys_;
};

}  // namespace kverdict::kube
