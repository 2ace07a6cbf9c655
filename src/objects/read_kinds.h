#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "objects/field_set.h"
#include "objects/reader.h"

namespace kverdict::kube {

// In a KindUse, it stands for the kinds that nothing declares and that other objects may name.
inline constexpr Kind kAnyOtherKind = {};

// A kind with all the fields that are declared for it.
struct ReadKind {
  Kind kind;
  FieldSet fields;
};

// What is kept of a dump: the union of all declarations.
class ReadKinds {
 public:
  // `referenced_fields` are declarations for the kinds that other objects may name.
  explicit ReadKinds(absl::Span<const KindUse> uses,
                     absl::Span<const absl::string_view> referenced_fields = {},
                     const ReadKinds* usual = nullptr);

  // The part that is read unasked. The rest raises no warning or doubt for those who did not ask.
  const ReadKinds& usual() const { return usual_ != nullptr ? *usual_ : *this; }

  const std::vector<ReadKind>& All() const { return kinds_; }

  // Null if nothing reads the kind.
  const ReadKind* Find(absl::string_view group, absl::string_view kind) const;

  // What is kept of an object of any other kind, in case another object refers to it.
  const FieldSet& other_fields() const { return other_fields_; }

 private:
  std::vector<ReadKind> kinds_;
  FieldSet other_fields_;
  const ReadKinds* usual_;
};

// Whether two values are the same as far as `fields` go.
bool SameIn(const FieldSet& fields, const Json& a, const Json& b);

// What is kept of every object.
const FieldSet& MetadataFields();

}  // namespace kverdict::kube
