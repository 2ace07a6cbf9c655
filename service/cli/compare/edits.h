// The partial objects of --with.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "kverdict/objects.h"
#include "report/comparison/model.h"

namespace kverdict::cli {

struct Edit {
  std::string file;
  std::string api_version;
  std::string kind;
  std::string namespace_name;
  std::string name;
  std::string json;
  std::string sequel = {};  // A patch with what a controller would make of it. Empty: none.
  std::vector<std::string> fields = {};  // The paths that it sets.
  // A list is replaced whole, so it has to be allowed fields that nothing reads. The first of them.
  std::string unread_in_list = {};
};

// An edit of a field that no decision reads is an error, as it would seem to have no effect.
absl::StatusOr<std::vector<Edit>> ReadEdits(const std::vector<std::string>& paths);

// Merges each into the sets that have its object, and tells `comparison` what it supposed. An
// object that no set has is an error that lists those that exist, unless `skip_absent`.
absl::Status SupposeEdits(absl::Span<const Edit> edits, absl::Span<ObjectSet* const> sets,
                          bool skip_absent, report::Comparison& comparison);

}  // namespace kverdict::cli
