#include "objects/read_kinds.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/match.h"
#include "values/json_text.h"

namespace kverdict::kube {
namespace {

// Declarations are constants, so a malformed one stops every test.
void MustDeclare(FieldSet& fields, absl::string_view declaration) {
  if (!fields.Declare(declaration)) std::abort();
}

template <typename Kinds>
auto* FindIn(Kinds& kinds, absl::string_view group, absl::string_view name) {
  const auto found = std::find_if(kinds.begin(), kinds.end(), [&](const ReadKind& read) {
    return IsSameKey(read.kind.name, name) && IsSameKey(read.kind.group, group);
  });
  return found == kinds.end() ? nullptr : &*found;
}

}  // namespace

ReadKinds::ReadKinds(absl::Span<const KindUse> uses,
                     absl::Span<const absl::string_view> referenced_fields, const ReadKinds* usual)
    : other_fields_(MetadataFields()), usual_(usual) {
  for (const absl::string_view fields : referenced_fields) MustDeclare(other_fields_, fields);
  for (const KindUse& use : uses) {
    if (use.kind.name.empty()) MustDeclare(other_fields_, use.fields);
  }
  for (const KindUse& use : uses) {
    if (use.kind.name.empty()) continue;
    ReadKind* read = FindIn(kinds_, use.kind.group, use.kind.name);
    if (read == nullptr) {
      // A reference may name a provider's kind whether or not something declares it.
      const bool of_provider = absl::EndsWith(use.kind.group, ".cluster.x-k8s.io");
      read =
          &kinds_.emplace_back(ReadKind{use.kind, of_provider ? other_fields_ : MetadataFields()});
    }
    MustDeclare(read->fields, use.fields);
  }
}

const ReadKind* ReadKinds::Find(absl::string_view group, absl::string_view kind) const {
  return FindIn(kinds_, group, kind);
}

bool SameIn(const FieldSet& fields, const Json& a, const Json& b) {
  if (fields.whole() || !a.is_container() || a.type() != b.type()) return a == b;
  if (a.type() == Json::Type::kArray) {
    return std::ranges::equal(a.children(), b.children(), [&fields](const Json& x, const Json& y) {
      return SameIn(fields, x, y);
    });
  }
  // The version rises with any write, also to what nothing reads.
  const auto is_declared = [&fields](const Json& member) {
    return member.key() != "resourceVersion" && fields.Member(member.key()) != nullptr;
  };
  const auto is_in_both = [&](const Json& member) {
    if (!is_declared(member)) return true;
    const FieldSet* declared = fields.Member(member.key());
    const Json* other = b.Find(member.key());
    return other != nullptr && SameIn(*declared, member, *other);
  };
  return std::ranges::all_of(a.children(), is_in_both) &&
         std::ranges::count_if(a.children(), is_declared) ==
             std::ranges::count_if(b.children(), is_declared);
}

const FieldSet& MetadataFields() {
  static const FieldSet* const kFields = [] {
    auto* fields = new FieldSet;
    MustDeclare(*fields,
                "apiVersion, kind, "
                "metadata{name, namespace, uid, resourceVersion, creationTimestamp, "
                "deletionTimestamp}");
    return fields;
  }();
  return *kFields;
}

}  // namespace kverdict::kube
