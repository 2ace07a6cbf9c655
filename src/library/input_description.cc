#include "library/input_description.h"

#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "causes/machine/part.h"
#include "decisions/registry.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "library/kinds.h"
#include "objects/kinds.h"
#include "objects/krr_scan.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

bool IsSame(const Kind& a, const Kind& b) { return a.group == b.group && a.name == b.name; }

void Select(const FieldSet& fields, v1::FieldSelection& selection) {
  if (fields.heap_flags_only()) selection.set_filter(v1::FieldSelection::FILTER_HEAP_FLAGS);
  selection.set_whole(fields.whole());
  if (fields.whole()) return;
  for (const FieldSet& member : fields.members()) {
    Select(member, member.key().empty()
                       ? (*selection.mutable_prefixes())[std::string(member.prefix())]
                       : (*selection.mutable_members())[std::string(member.key())]);
  }
}

v1::InputKind Describe(const ReadKind& read) {
  v1::InputKind kind;
  kind.set_group(std::string(read.kind.group));
  kind.set_kind(std::string(read.kind.name));
  if (!IsSame(read.kind, kKrrScan)) kind.set_resource(std::string(read.kind.resource));
  kind.set_namespaced(read.kind.namespaced);
  Select(read.fields, *kind.mutable_fields());
  const causes::Part machine_causes = causes::MachinePart();
  for (const decisions::Descriptor* decision : decisions::All()) {
    const Reader& reader = decision->traits().reader;
    const std::string& name = v1::Decision_Name(decision->traits().decision);
    const auto is_it = [&read](const KindUse& use) { return IsSame(use.kind, read.kind); };
    // Of a Machine's causes, these would be wrong without their kinds; the others only say less.
    const bool for_causes = decision->traits().decision == v1::DECISION_MACHINE_PHASE &&
                            std::ranges::any_of(machine_causes.kinds, is_it);
    if (for_causes || std::ranges::any_of(reader.kinds, is_it)) kind.add_needed_by(name);
    if (reader.BringsSubjects(read.kind.group, read.kind.name)) kind.add_subject_of(name);
  }
  return kind;
}

// A Node that joined between two lists must not look deleted, so Nodes come last.
int PlaceInListing(const v1::InputKind& kind) {
  if (IsNode(kind.group(), kind.kind())) return 2;
  return kind.subject_of().empty() ? 1 : 0;
}

std::string Fingerprint(const v1::InputDescription& description) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    (void)description.SerializeToCodedStream(&stream);  // A string has room for it.
  }
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), digest.size() / 2});
}

v1::InputDescription DescribeAllKinds() {
  v1::InputDescription description;
  for (const ReadKind& read : AllReadKinds().All()) *description.add_kinds() = Describe(read);
  auto& kinds = *description.mutable_kinds();
  std::stable_sort(kinds.pointer_begin(), kinds.pointer_end(),
                   [](const v1::InputKind* a, const v1::InputKind* b) {
                     return PlaceInListing(*a) < PlaceInListing(*b);
                   });
  Select(AllReadKinds().other_fields(), *description.mutable_other_fields());
  description.set_id(Fingerprint(description));
  return description;
}

bool Covers(const FieldSet& ours, const v1::FieldSelection& theirs) {
  if (ours.heap_flags_only() && theirs.filter() != v1::FieldSelection::FILTER_HEAP_FLAGS) {
    return false;
  }
  if (ours.whole()) return true;
  const auto keeps_member = [&ours](const auto& entry) {
    const FieldSet* member = ours.Member(entry.first);
    return member != nullptr && Covers(*member, entry.second);
  };
  const auto keeps_prefix = [&ours](const auto& entry) {
    return std::ranges::any_of(ours.members(), [&entry](const FieldSet& member) {
      return member.key().empty() && absl::StartsWith(entry.first, member.prefix()) &&
             Covers(member, entry.second);
    });
  };
  return !theirs.whole() &&
         std::all_of(theirs.members().begin(), theirs.members().end(), keeps_member) &&
         std::all_of(theirs.prefixes().begin(), theirs.prefixes().end(), keeps_prefix);
}

Doubt UnsentFieldsOf(absl::string_view what) {
  return {.reason = absl::StrCat("the server reads more of ", what, " than this program sends"),
          .remedy = "Use a kverdict that is as new as the server, or leave out --server."};
}

bool WasReducedForUs(const v1::DecideObjectsRequest& options) {
  const auto& ids = options.reduced_for();
  return std::find(ids.begin(), ids.end(), OwnInputDescription().id()) != ids.end();
}

}  // namespace

const v1::InputDescription& OwnInputDescription() {
  static const auto* const kDescription = new v1::InputDescription(DescribeAllKinds());
  return *kDescription;
}

bool WasReducedForAnother(const v1::DecideObjectsRequest& options) {
  return !options.reduced_for().empty() && !WasReducedForUs(options);
}

void DescribeInput(const ObjectSet& objects, const v1::DecideObjectsRequest& options,
                   v1::InputDescription& description) {
  if (WasReducedForUs(options)) {
    description.set_id(OwnInputDescription().id());
  } else {
    description = OwnInputDescription();
  }
  for (const ObjectKind& referenced : objects.KindsReferenced()) {
    v1::InputKind& kind = *description.add_referenced_kinds();
    kind.set_group(referenced.group);
    kind.set_kind(referenced.kind);
    kind.set_namespaced(referenced.namespaced);
  }
}

std::vector<Doubt> DoubtsAboutUnsentFields(const v1::InputDescription& theirs) {
  std::vector<Doubt> doubts;
  for (const v1::InputKind& kind : theirs.kinds()) {
    const ReadKind* ours = AllReadKinds().Find(kind.group(), kind.kind());
    if (ours != nullptr && Covers(ours->fields, kind.fields())) continue;
    Doubt& doubt = doubts.emplace_back(UnsentFieldsOf(absl::StrCat("each ", Echo(kind.kind()))));
    // Otherwise it is about everything: any answer might turn on what was not sent.
    if (kind.needed_by().empty()) {
      doubt.group = kind.group();
      doubt.kind = kind.kind();
    }
  }
  if (!Covers(AllReadKinds().other_fields(), theirs.other_fields())) {
    doubts.push_back(UnsentFieldsOf("the objects that others name"));
  }
  return doubts;
}

}  // namespace kverdict::kube
