#include "kube/read_kinds.h"

#include <algorithm>
#include <cstdlib>

namespace kverdict::kube {
namespace {

// Declarations are constants, so a malformed one stops every test.
void MustDeclare(FieldSet& fields, absl::string_view declaration) {
  if (!fields.Declare(declaration)) std::abort();
}

template <typename Kinds>
auto* Find(Kinds& kinds, absl::string_view group, absl::string_view name) {
  const auto found = std::find_if(kinds.begin(), kinds.end(), [&](const ReadKind& read) {
    return read.kind.name == name && read.kind.group == group;
  });
  return found == kinds.end() ? nullptr : &*found;
}

std::vector<ReadKind> MergeDeclarations() {
  std::vector<ReadKind> kinds;
  for (const DecisionReader& entry : Readers()) {
    for (const KindUse& use : entry.reader.kinds) {
      ReadKind* read = Find(kinds, use.kind.group, use.kind.name);
      if (read == nullptr) read = &kinds.emplace_back(ReadKind{use.kind, MetadataFields()});
      MustDeclare(read->fields, use.fields);
    }
  }
  return kinds;
}

}  // namespace

const std::vector<DecisionReader>& Readers() {
  static const auto* const kReaders = new std::vector<DecisionReader>{
      {v1::DECISION_REMEDIATION, RemediationReader()},
      {v1::DECISION_MCM_REPLICAS, McmReader()},
      {v1::DECISION_MACHINE_PHASE, PhaseReader()},
      {v1::DECISION_RESTRICTIONS, RestrictionsReader()},
  };
  return *kReaders;
}

const std::vector<ReadKind>& ReadKinds() {
  static const auto* const kKinds = new std::vector<ReadKind>(MergeDeclarations());
  return *kKinds;
}

const ReadKind* FindReadKind(absl::string_view group, absl::string_view kind) {
  return Find(ReadKinds(), group, kind);
}

const FieldSet& MetadataFields() {
  static const FieldSet* const kFields = [] {
    auto* fields = new FieldSet;
    MustDeclare(*fields,
                "apiVersion, kind, "
                "metadata{name, namespace, uid, creationTimestamp, deletionTimestamp}");
    return fields;
  }();
  return *kFields;
}

}  // namespace kverdict::kube
