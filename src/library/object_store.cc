#include "library/object_store.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "decisions/registry.h"
#include "library/kinds.h"
#include "objects/parse/merge_patch.h"
#include "objects/rules.h"
#include "values/text.h"

namespace kverdict {
namespace {

using kube::Object;

// Which of two copies of an object counts.
struct Precedence {
  bool later_counts;
  absl::string_view in_words;
};

Precedence Compare(const Object& earlier, const Object& later) {
  if (earlier.is_fallback != later.is_fallback) {
    return {earlier.is_fallback, "the one from a file counts"};
  }
  if (earlier.uid == later.uid && !later.uid.empty() && later.resource_version > 0 &&
      later.resource_version < earlier.resource_version) {
    return {false, "the first counts, as its resourceVersion is higher"};
  }
  return {true, "the later one counts"};
}

}  // namespace

void ObjectSet::Impl::Admit(Object& object, bool may_hold_placeholder) {
  const kube::ReadKind* read = kube::AllReadKinds().usual().Find(object.group, object.kind);
  if (read == nullptr) return;
  if (!read->kind.namespaced) object.namespace_name = "";
  if (may_hold_placeholder) warnings.CheckForTemplate(object, read->fields);
  WarnOfUnknownFields(object);
}

void ObjectSet::Impl::Insert(const Object& object) {
  const std::optional<size_t> position = table.Add(object);
  if (!position) return;
  const Object& earlier = table.all()[*position];
  const Precedence precedence = Compare(earlier, object);
  if (kube::AllReadKinds().Find(object.group, object.kind) != nullptr &&
      !SameIn(*object.fields, earlier.json, object.json)) {
    const kube::ReadKind* usual = kube::AllReadKinds().usual().Find(object.group, object.kind);
    const bool concerns_all = usual != nullptr && !SameIn(usual->fields, earlier.json, object.json);
    (concerns_all ? warnings : warnings_on_request).Duplicate(earlier, object, precedence.in_words);
  }
  if (precedence.later_counts) table.Replace(*position, object);
  --CountOf(object);
}

int64_t& ObjectSet::Impl::CountOf(const Object& object) {
  return counts[{std::string(object.kind), std::string(object.group)}];
}

absl::Status ObjectSet::Impl::CheckPatch(const Object& patch) const {
  const auto refuse = [&patch](const auto&... words) {
    return absl::InvalidArgumentError(absl::StrCat(patch.Describe(), words...));
  };
  if (!kube::HasRealName(patch)) return refuse(" cannot be merged without a real name");
  const std::vector<size_t> targets = table.Find(kube::IdOf(patch));
  if (targets.size() > 1) return refuse(" could mean several Nodes; give its metadata.uid");
  if (targets.empty()) return absl::OkStatus();
  const absl::string_view api_version = table.all()[targets.front()].api_version;
  if (api_version == patch.api_version) return absl::OkStatus();
  return refuse(" is given as ", Echo(patch.api_version), ", but the one that it would edit is ",
                Echo(api_version), ", whose fields may differ");
}

void ObjectSet::Impl::ApplyPatch(const Object& patch) {
  const std::vector<size_t> targets = table.Find(kube::IdOf(patch));
  Object merged = targets.empty() ? patch : table.all()[targets.front()];
  merged.json = kube::MergePatch(targets.empty() ? kube::Json() : merged.json, patch.json, *arena);
  merged.uid = merged.json["metadata"]["uid"].text();
  if (!targets.empty()) return table.Replace(targets.front(), merged);
  ++CountOf(merged);
  Insert(merged);
}

void ObjectSet::Impl::NoteOddities(const kube::ParsedDocument& document,
                                   const DocumentOrigin& origin) {
  for (const kube::ListPart& list : document.lists) pages.Add(list, origin.name);
  for (const Doubt& doubt : document.doubts) AddDoubt(doubt);
  for (const kube::FoundWarning& found : document.warnings) {
    warnings.Add(*found.rule, absl::StrCat(found.clause, "."));
  }
  for (const std::string& message : document.krr_skipped) {
    warnings.Add(rules::input::kKrrSkipped, message);
  }
  if (document.kindless_objects > 0) {
    AddDoubt({.reason = absl::StrCat(origin.name.empty() ? "a document" : origin.name,
                                     " holds an object of unknown kind"),
              .remedy = std::string(rules::input::kKindMissing.remedy)});
    skipped_kindless_object = true;
    warnings.Kindless(origin.name, document.kindless_objects);
  }
  if (document.unrelated_values > 0 && !origin.may_be_unrelated) {
    warnings.Unrelated(origin.name, document.unrelated_values);
  }
}

void ObjectSet::Impl::WarnOfUnknownFields(const Object& object) {
  for (const decisions::Descriptor* entry : decisions::All()) {
    if (entry->traits().reader.unknown_fields == nullptr) continue;
    for (const std::string& path : entry->traits().reader.unknown_fields(object)) {
      warnings.UnknownField(object, path);
    }
  }
}

void ObjectSet::Impl::AddDoubt(Doubt doubt) {
  const kube::ReadKind* read = kube::AllReadKinds().Find(doubt.group, doubt.kind);
  if (read != nullptr && !read->kind.namespaced) doubt.namespace_name.clear();
  doubts.Add(std::move(doubt));
}

kube::Doubts ObjectSet::Impl::AllDoubts() const {
  kube::Doubts all = doubts;
  for (Doubt& doubt : pages.Unfinished()) all.Add(std::move(doubt));
  return all;
}

kube::Index ObjectSet::Impl::BuildIndex() const {
  std::vector<const Object*> all;
  all.reserve(table.all().size());
  for (const Object& object : table.all()) all.push_back(&object);
  return kube::Index(all, AllDoubts());
}

}  // namespace kverdict
