// Causes say why a Machine waits, from the objects around it. They are looked for after the
// decisions, and only add findings: no phase, gate or action depends on them.
#pragma once

#include <vector>

#include "absl/types/span.h"
#include "objects/reader.h"
#include "values/rule.h"

namespace kverdict::causes {

class Scene;

// One family of causes.
struct Part {
  // All that it reads, also of kinds that a decision reads too.
  std::vector<kube::KindUse> kinds;
  absl::Span<const Rule* const> rules;

  // Appends findings to the scene's Machines. It cannot fail: what is missing or unreadable gives
  // an "unobserved" finding. Its cost is linear in the dump.
  void (*explain)(Scene& scene) = nullptr;

  // Optional: further kinds that objects of the dump name.
  std::vector<kube::Kind> (*referenced_kinds)(const kube::Index& index) = nullptr;

  // What it reads of kinds that nothing declares, in FieldSet's notation.
  absl::string_view referenced_fields = {};

  // Those of `kinds` that it makes subjects of, under `all_subjects`.
  std::vector<kube::Kind> subject_kinds = {};
};

// In the order in which they run. Each sees the findings of those before it.
absl::Span<const Part> Parts();

}  // namespace kverdict::causes
