#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "causes/part.h"
#include "decisions/registry.h"
#include "kverdict/objects.h"
#include "library/input_description.h"
#include "library/internals.h"
#include "library/kinds.h"
#include "library/object_store.h"
#include "library/subjects.h"
#include "objects/document_count.h"
#include "objects/doubt/doubts.h"
#include "objects/index.h"
#include "objects/kinds.h"
#include "objects/parse/arena.h"
#include "objects/parse/parser.h"
#include "objects/rules.h"
#include "objects/undeclared_reads.h"
#include "values/errors.h"

namespace kverdict {
namespace {

using kube::Object;

ObjectKind ToObjectKind(const kube::Kind& kind) {
  return {std::string(kind.group), std::string(kind.name), std::string(kind.resource),
          kind.namespaced};
}

bool IsOfReadKind(const Object& object) {
  return object.fields != &kube::AllReadKinds().other_fields();
}

bool IsOfReadKind(const Doubt& doubt) {
  return doubt.kind.empty() ||
         kube::AllReadKinds().usual().Find(doubt.group, doubt.kind) != nullptr;
}

}  // namespace

ObjectSet::ObjectSet() : impl_(std::make_unique<Impl>()) {}
ObjectSet::ObjectSet(ObjectSet&&) noexcept = default;
ObjectSet& ObjectSet::operator=(ObjectSet&&) noexcept = default;
ObjectSet::~ObjectSet() = default;

absl::Status ObjectSet::Add(std::string json, const DocumentOrigin& origin) {
  absl::StatusOr<kube::ParsedDocument> document =
      kube::ParseDocument(std::move(json), origin, kube::AllReadKinds(), *impl_->arena);
  KVERDICT_RETURN_IF_ERROR(document.status());
  for (Object& object : document->objects) {
    impl_->Admit(object, document->may_hold_placeholder);
    impl_->Insert(object);
  }
  impl_->AddTotals(*document);
  impl_->NoteOddities(*document, origin);
  return absl::OkStatus();
}

ObjectSet ObjectSet::Overlay() const {
  ObjectSet overlay;
  *overlay.impl_ = *impl_;
  overlay.impl_->shared_arenas.insert(impl_->arena);
  overlay.impl_->arena = std::make_shared<kube::Arena>();
  return overlay;
}

void ObjectSet::AddAll(const ObjectSet& other) {
  if (&other == this) return;
  const Impl& added = *other.impl_;
  impl_->shared_arenas.insert(added.arena);
  impl_->shared_arenas.insert(added.shared_arenas.begin(), added.shared_arenas.end());
  for (const Object& object : added.table.all()) impl_->Insert(object);
  impl_->AddTotals(added);
  for (const v1::Finding& warning : other.Warnings()) impl_->warnings.Add(warning);
  for (Doubt& doubt : added.AllDoubts().All()) AddDoubt(std::move(doubt));
  if (added.skipped_kindless_object) impl_->skipped_kindless_object = true;
}

absl::Status ObjectSet::Merge(std::string json, const DocumentOrigin& origin) {
  DocumentOrigin of_patches = origin;
  of_patches.ends_yaml = false;  // Every patch looks cut off.
  absl::StatusOr<kube::ParsedDocument> document =
      kube::ParseDocument(std::move(json), of_patches, kube::AllReadKinds(), *impl_->arena);
  KVERDICT_RETURN_IF_ERROR(document.status());
  if (document->kindless_objects > 0) {
    return absl::InvalidArgumentError("an object cannot be merged without apiVersion and kind");
  }
  for (const Object& patch : document->objects) KVERDICT_RETURN_IF_ERROR(impl_->CheckPatch(patch));
  for (Object& patch : document->objects) {
    impl_->Admit(patch, document->may_hold_placeholder);
    impl_->ApplyPatch(patch);
  }
  impl_->NoteOddities(*document, origin);
  return absl::OkStatus();
}

size_t ObjectSet::RemoveIf(absl::FunctionRef<bool(const ObjectId&)> unwanted) {
  const size_t removed = impl_->table.RemoveIf([&](const Object& object) {
    if (!unwanted(kube::IdOf(object))) return false;
    --impl_->CountOf(object);
    return true;
  });
  std::erase_if(impl_->counts, [](const auto& entry) { return entry.second == 0; });
  return removed;
}

std::optional<v1::SourceLocation> ObjectSet::SourceOf(const v1::Subject& subject) const {
  const absl::string_view api_version = subject.api_version();
  const size_t slash = api_version.find('/');
  const std::vector<size_t> found =
      impl_->table.Find({api_version.substr(0, slash == absl::string_view::npos ? 0 : slash),
                         subject.kind(), subject.namespace_(), subject.name(), ""});
  if (found.size() != 1) return std::nullopt;
  const Object& object = impl_->table.all()[found.front()];
  if (object.source.empty()) return std::nullopt;
  v1::SourceLocation source;
  source.set_file(std::string(object.source));
  source.set_line(object.line);
  return source;
}

kube::Index ObjectSetInternals::IndexOf(const ObjectSet& objects) {
  return objects.impl_->BuildIndex();
}

void ObjectSet::AddDoubt(Doubt doubt) { impl_->AddDoubt(std::move(doubt)); }

std::vector<Doubt> ObjectSet::Doubts() const {
  std::vector<Doubt> doubts = impl_->AllDoubts().All();
  if (doubts.empty()) return doubts;
  std::set<std::pair<std::string, std::string>> referenced;
  for (const ObjectKind& kind : KindsReferenced()) referenced.emplace(kind.group, kind.kind);
  std::erase_if(doubts, [&referenced](const Doubt& doubt) {
    return !IsOfReadKind(doubt) && !referenced.contains({doubt.group, doubt.kind});
  });
  return doubts;
}

bool ObjectSet::may_lack_nodes() const {
  return impl_->AllDoubts().MayLack(kube::kNode) != nullptr;
}

absl::Status ObjectSet::Decide(const v1::DecideObjectsRequest& options,
                               v1::DecideObjectsResponse& response,
                               const std::function<bool()>& cancelled) const {
  response.Clear();
  const kube::UndeclaredReads undeclared;
  response.set_needs_more_fields(kube::WasReducedForAnother(options));
  if (options.describe_input() || response.needs_more_fields()) {
    kube::DescribeInput(*this, options, *response.mutable_input_description());
  }
  if (response.needs_more_fields()) {
    *response.mutable_evaluate_time() = options.now();
    return undeclared.status();
  }
  const bool nodes_complete = options.nodes_complete() && !may_lack_nodes();
  KVERDICT_RETURN_IF_ERROR(
      kube::DecideSubjects(impl_->BuildIndex(), options, nodes_complete, cancelled, response));
  for (v1::Finding& warning : ObjectSetInternals::WarningsFor(*this, options)) {
    *response.add_warnings() = std::move(warning);
  }
  return undeclared.status();
}

std::vector<v1::Finding> ObjectSet::Warnings() const {
  kube::InputWarnings warnings = impl_->warnings;
  for (const Doubt& doubt : impl_->pages.Unfinished()) {
    if (IsOfReadKind(doubt)) warnings.Add(rules::input::kPartialList, doubt.reason + ".");
  }
  return warnings.All();
}

std::vector<v1::Finding> ObjectSetInternals::WarningsFor(const ObjectSet& objects,
                                                         const v1::DecideObjectsRequest& options) {
  std::vector<v1::Finding> warnings = objects.Warnings();
  const auto is_policy = [](int decision) { return decision == v1::DECISION_POLICY; };
  if (std::ranges::none_of(options.decisions(), is_policy)) return warnings;
  const std::vector<v1::Finding> further = objects.impl_->warnings_on_request.All();
  warnings.insert(warnings.end(), further.begin(), further.end());
  // The policy review expects placeholders.
  if (std::ranges::all_of(options.decisions(), is_policy)) {
    std::erase_if(warnings, [](const v1::Finding& warning) {
      return warning.rule() == rules::input::kTemplate.id;
    });
  }
  return warnings;
}

bool ObjectSet::skipped_kindless_object() const { return impl_->skipped_kindless_object; }

void ObjectSet::ForEachDocument(absl::FunctionRef<void(std::string json)> visit) const {
  const std::vector<ObjectKind> kinds = KindsReferenced();
  std::set<std::pair<absl::string_view, absl::string_view>> referenced;
  for (const ObjectKind& kind : kinds) referenced.emplace(kind.group, kind.kind);
  for (const Object& object : impl_->table.all()) {
    if (!IsOfReadKind(object) && !referenced.contains({object.group, object.kind})) continue;
    std::string json;
    object.json.AppendTo(json);
    visit(std::move(json));
  }
  for (const Doubt& doubt : Doubts()) visit(kube::ToDocument(doubt));
}

std::vector<KindCount> ObjectSet::KindCounts() const {
  std::vector<KindCount> counts;
  for (const auto& [type, count] : impl_->counts) {
    const auto& [name, group] = type;
    const kube::ReadKind* read = kube::AllReadKinds().Find(group, name);
    counts.push_back({ToObjectKind(read != nullptr ? read->kind : kube::Kind{group, name}), count});
  }
  return counts;
}

std::vector<ObjectKind> ObjectSet::KindsRead(v1::Decision decision) {
  std::vector<ObjectKind> kinds;
  std::set<const kube::ReadKind*> seen;
  const auto add = [&](const std::vector<kube::KindUse>& uses) {
    for (const kube::KindUse& use : uses) {
      const kube::ReadKind* read = kube::AllReadKinds().Find(use.kind.group, use.kind.name);
      if (read != nullptr && seen.insert(read).second) kinds.push_back(ToObjectKind(use.kind));
    }
  };
  const bool all = decision == v1::DECISION_UNSPECIFIED;
  for (const decisions::Descriptor* entry : decisions::All()) {
    if (all || decision == entry->traits().decision) add(entry->traits().reader.kinds);
  }
  if (!all) return kinds;
  for (const causes::Part& part : causes::Parts()) add(part.kinds);
  return kinds;
}

std::vector<ObjectKind> ObjectSet::KindsReferenced() const {
  const kube::Index index = impl_->BuildIndex();
  std::vector<ObjectKind> kinds;
  std::set<std::pair<absl::string_view, absl::string_view>> seen;
  const auto add = [&](const auto& reader) {
    if (reader.referenced_kinds == nullptr) return;
    for (const kube::Kind& kind : reader.referenced_kinds(index)) {
      if (seen.emplace(kind.group, kind.name).second) kinds.push_back(ToObjectKind(kind));
    }
  };
  for (const decisions::Descriptor* entry : decisions::All()) add(entry->traits().reader);
  for (const causes::Part& part : causes::Parts()) add(part);
  return kinds;
}

std::optional<absl::Time> ObjectSet::newest_observation() const {
  return impl_->newest_observation;
}

std::optional<absl::Time> ObjectSet::impossible_observation() const {
  return impl_->impossible_observation;
}

size_t ObjectSet::bytes_held() const {
  constexpr size_t kBytesPerCount = 128;
  return impl_->arena->bytes() + impl_->table.bytes() + impl_->counts.size() * kBytesPerCount +
         impl_->doubts.bytes() + impl_->pages.bytes();
}

absl::Status DecideObjects(const v1::DecideObjectsRequest& request,
                           v1::DecideObjectsResponse& response) {
  if (request.has_document_count()) {
    KVERDICT_RETURN_IF_ERROR(
        kube::CheckDocumentCount(request.document_count(), request.documents_size()));
  }
  ObjectSet objects;
  for (int i = 0; i < request.documents_size(); ++i) {
    const DocumentOrigin origin{.name = absl::StrCat("documents[", i, "]")};
    KVERDICT_RETURN_IF_ERROR(AtField(origin.name, objects.Add(request.documents(i), origin)));
  }
  return objects.Decide(request, response);
}

}  // namespace kverdict
