#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "objects/field.h"
#include "objects/object.h"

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

  // Whether an anonymiser has masked a key or a value, so that what it matches proves nothing.
  bool masked() const { return masked_; }

  // The object's kind must declare `metadata{labels}`. A label that is not a string counts as the
  // text that JSON has for it, so a reader that must refuse one checks the selected objects.
  bool Matches(const Object& object) const;

 private:
  friend class LabelIndex;

  // All that the selector asks of one key, so that many expressions cost no more than one.
  struct Requirement {
    bool required = false;  // The label must be there.
    bool only = false;      // `values` are the ones allowed, rather than the ones ruled out.
    absl::flat_hash_set<absl::string_view> values;

    bool Allows(absl::string_view value) const { return values.contains(value) == only; }
  };

  void ReadExpression(const Field& expression);
  void Add(absl::string_view key, Requirement added);

  absl::flat_hash_map<absl::string_view, Requirement> requirements_;
  size_t required_keys_ = 0;
  bool masked_ = false;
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
  // The objects that have the key, with one of the values if any are given.
  std::vector<const Positions*> Carrying(
      absl::string_view key, const absl::flat_hash_set<absl::string_view>& values) const;
  std::vector<const Positions*> Candidates(absl::string_view key,
                                           const Selector::Requirement& requirement) const;

  std::vector<const Object*> objects_;
  Positions all_;
  absl::flat_hash_map<absl::string_view, Positions> by_key_;
  absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>, Positions> by_label_;
  absl::flat_hash_map<absl::string_view, CommonKey> common_keys_;
};

}  // namespace kverdict::kube
