#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "kverdict/objects.h"
#include "objects/doubt/pages.h"
#include "objects/object.h"
#include "objects/parse/arena.h"
#include "objects/read_kinds.h"
#include "values/rule.h"

namespace kverdict::kube {

// By kind, then group.
using KindCounts = std::map<std::pair<std::string, std::string>, int64_t>;

struct FoundWarning {
  const Rule* rule;
  std::string clause;  // Without a full stop.
};

// What one JSON text holds.
struct ParsedDocument {
  std::vector<Object> objects;
  KindCounts counts;
  int64_t kindless_objects = 0;
  int64_t unrelated_values = 0;
  std::optional<absl::Time> newest_observation;
  std::optional<absl::Time> impossible_observation;
  bool may_hold_placeholder = false;  // Without a `{`, no object is a template.
  std::vector<Doubt> doubts;
  std::vector<FoundWarning> warnings;
  std::vector<ListPart> lists;
  std::vector<std::string> krr_skipped;  // Warnings.
};

// Finds the objects in `json`, through any lists, and reduces each to the fields that are read. The
// whole text is validated. The objects point into `arena`.
absl::StatusOr<ParsedDocument> ParseDocument(std::string json, const DocumentOrigin& origin,
                                             const ReadKinds& kinds, Arena& arena);

}  // namespace kverdict::kube
