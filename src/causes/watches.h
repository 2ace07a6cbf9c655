#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "causes/scene.h"
#include "objects/selector.h"

namespace kverdict::causes {

using Namespaces = absl::flat_hash_set<absl::string_view>;

// Which health checks select each Machine of some namespaces, and what they decided.
class Watches {
 public:
  // Decides the health checks of `namespaces` that are not among `selected`.
  Watches(const kube::Dump& dump, absl::Span<const Selected> selected, const Namespaces& namespaces,
          size_t machine_count);

  absl::Span<const Watch> Of(const kube::Object& machine) const;
  bool AreAllKnown(const kube::Object& machine) const;

 private:
  using Place = std::pair<absl::string_view, absl::string_view>;  // API group and namespace.

  void Add(const kube::Object& check, const v1::EvaluateRemediationResponse* answer);
  void AddBySelector(const kube::Object& check, const v1::EvaluateRemediationResponse* answer);
  bool MaySpend(const kube::Object& check);

  const kube::Index& index_;
  // Verdicts that may still be worked out. Checks can all select the same Machines, and nobody has
  // asked for their product.
  size_t budget_;
  std::deque<v1::DecisionResult> hidden_;
  absl::flat_hash_map<const kube::Object*, absl::InlinedVector<Watch, 1>> by_machine_;
  absl::flat_hash_map<Place, std::optional<kube::LabelIndex>> labels_;
  absl::flat_hash_set<Place> incomplete_;
};

}  // namespace kverdict::causes
