#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "objects/field_set.h"
#include "objects/reader.h"

namespace kverdict::kube {

// A kind with all the fields that are declared for it.
struct ReadKind {
  Kind kind;
  FieldSet fields;
};

// What is kept of a dump: the union of all declarations.
class ReadKinds {
 public:
  explicit ReadKinds(absl::Span<const KindUse> uses);

  const std::vector<ReadKind>& All() const { return kinds_; }

  // Null if nothing reads the kind.
  const ReadKind* Find(absl::string_view group, absl::string_view kind) const;

 private:
  std::vector<ReadKind> kinds_;
};

// What is kept of an object of any other kind, in case another object refers to it.
const FieldSet& MetadataFields();

}  // namespace kverdict::kube
