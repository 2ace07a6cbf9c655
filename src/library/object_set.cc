#include <algorithm>
#include <array>
#include <deque>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "causes/part.h"
#include "decisions/registry.h"
#include "kverdict/objects.h"
#include "library/kinds.h"
#include "library/subjects.h"
#include "objects/document_count.h"
#include "objects/doubt/doubts.h"
#include "objects/doubt/pages.h"
#include "objects/index.h"
#include "objects/input_warnings.h"
#include "objects/kinds.h"
#include "objects/parse/arena.h"
#include "objects/parse/parser.h"
#include "objects/rules.h"
#include "objects/undeclared_reads.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict {
namespace {

using kube::Object;

// Group, kind, namespace, name, and two values that tell Nodes of one name apart.
using Identity = std::array<absl::string_view, 6>;

// A dump may hold the Nodes of several clusters under the same names. Where the uids were stripped,
// the cluster and the instance that a Node names still show which is which.
Identity IdentityOf(const Object& object) {
  Identity identity = {object.group, object.kind, kube::NamespaceOrDefault(object.namespace_name),
                       object.name};
  if (!kube::IsNode(object.group, object.kind)) return identity;
  if (object.uid.empty()) {
    identity[4] = object.json["metadata"]["annotations"]["cluster.x-k8s.io/cluster-name"].text();
    identity[5] = object.json["spec"]["providerID"].text();
  } else {
    identity[4] = object.uid;
  }
  return identity;
}

ObjectKind ToObjectKind(const kube::Kind& kind) {
  return {std::string(kind.group), std::string(kind.name), std::string(kind.resource),
          kind.namespaced};
}

bool IsOfReadKind(const Object& object) {
  return object.fields != &kube::AllReadKinds().other_fields();
}

bool IsOfReadKind(const Doubt& doubt) {
  return doubt.kind.empty() || kube::AllReadKinds().Find(doubt.group, doubt.kind) != nullptr;
}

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

class ObjectSet::Impl {
 public:
  void Insert(Object object) {
    const kube::ReadKind* read = kube::AllReadKinds().Find(object.group, object.kind);
    if (read != nullptr) {
      if (!read->kind.namespaced) object.namespace_name = "";
      warnings.CheckForTemplate(object);
      WarnOfUnknownFields(object);
    }
    // Without a real name, nothing shows that two objects are the same.
    if (object.name.empty() || kube::IsMasked(object.name) ||
        kube::IsMasked(object.namespace_name)) {
      return objects.push_back(object);
    }
    const auto [entry, is_new] =
        position_by_identity.try_emplace(IdentityOf(object), objects.size());
    if (is_new) return objects.push_back(object);
    Object& earlier = objects[entry->second];
    const Precedence precedence = Compare(earlier, object);
    if (read != nullptr && earlier.json != object.json) {
      warnings.Duplicate(earlier, object, precedence.in_words);
    }
    if (precedence.later_counts) earlier = object;
    --counts[{std::string(object.kind), std::string(object.group)}];
  }

  void WarnOfUnknownFields(const Object& object) {
    for (const decisions::Descriptor* entry : decisions::All()) {
      if (entry->traits().reader.unknown_fields == nullptr) continue;
      for (const std::string& path : entry->traits().reader.unknown_fields(object)) {
        warnings.UnknownField(object, path);
      }
    }
  }

  void AddDoubt(Doubt doubt) {
    const kube::ReadKind* read = kube::AllReadKinds().Find(doubt.group, doubt.kind);
    if (read != nullptr && !read->kind.namespaced) doubt.namespace_name.clear();
    doubts.Add(std::move(doubt));
  }

  // A later document may bring a list's missing pages, so those are looked for only now.
  kube::Doubts AllDoubts() const {
    kube::Doubts all = doubts;
    for (Doubt& doubt : pages.Unfinished()) all.Add(std::move(doubt));
    return all;
  }

  kube::Index BuildIndex() const {
    std::vector<const Object*> all;
    all.reserve(objects.size());
    for (const Object& object : objects) all.push_back(&object);
    return kube::Index(all, AllDoubts());
  }

  kube::Arena arena;
  std::deque<Object> objects;
  absl::flat_hash_map<Identity, size_t> position_by_identity;
  kube::KindCounts counts;
  kube::InputWarnings warnings;
  kube::Doubts doubts;
  kube::Pages pages;
  std::optional<absl::Time> newest_observation;
  std::optional<absl::Time> impossible_observation;
  bool skipped_kindless_object = false;
};

ObjectSet::ObjectSet() : impl_(std::make_unique<Impl>()) {}
ObjectSet::ObjectSet(ObjectSet&&) noexcept = default;
ObjectSet& ObjectSet::operator=(ObjectSet&&) noexcept = default;
ObjectSet::~ObjectSet() = default;

absl::Status ObjectSet::Add(std::string json, const DocumentOrigin& origin) {
  const absl::StatusOr<kube::ParsedDocument> document =
      kube::ParseDocument(std::move(json), origin, kube::AllReadKinds(), impl_->arena);
  KVERDICT_RETURN_IF_ERROR(document.status());

  for (const Object& object : document->objects) impl_->Insert(object);
  for (const auto& [kind, count] : document->counts) impl_->counts[kind] += count;
  impl_->newest_observation = std::max(impl_->newest_observation, document->newest_observation);
  impl_->impossible_observation =
      std::max(impl_->impossible_observation, document->impossible_observation);
  for (const kube::ListPart& list : document->lists) impl_->pages.Add(list, origin.name);
  for (const kube::FoundDoubt& found : document->doubts) {
    impl_->AddDoubt(found.doubt);
    if (found.warning == nullptr) continue;
    const bool stated = found.warning == &rules::input::kStatedDoubt;
    const absl::string_view reason = found.doubt.reason;
    impl_->warnings.Add(*found.warning, absl::StrCat(stated ? Echo(reason) : reason, "."));
  }
  for (const std::string& message : document->krr_skipped) {
    impl_->warnings.Add(rules::input::kKrrSkipped, message);
  }
  if (document->kindless_objects > 0) {
    AddDoubt({.reason = absl::StrCat(origin.name.empty() ? "a document" : origin.name,
                                     " holds an object of unknown kind"),
              .remedy = std::string(rules::input::kKindMissing.remedy)});
    impl_->skipped_kindless_object = true;
    impl_->warnings.Kindless(origin.name, document->kindless_objects);
  }
  if (document->unrelated_values > 0 && !origin.may_be_unrelated) {
    impl_->warnings.Unrelated(origin.name, document->unrelated_values);
  }
  return absl::OkStatus();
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
  const bool nodes_complete = options.nodes_complete() && !may_lack_nodes();
  KVERDICT_RETURN_IF_ERROR(
      kube::DecideSubjects(impl_->BuildIndex(), options, nodes_complete, cancelled, response));
  for (v1::Finding& warning : Warnings()) *response.add_warnings() = std::move(warning);
  return undeclared.status();
}

std::vector<v1::Finding> ObjectSet::Warnings() const {
  kube::InputWarnings warnings = impl_->warnings;
  for (const Doubt& doubt : impl_->pages.Unfinished()) {
    if (IsOfReadKind(doubt)) warnings.Add(rules::input::kPartialList, doubt.reason + ".");
  }
  return warnings.All();
}

bool ObjectSet::skipped_kindless_object() const { return impl_->skipped_kindless_object; }

void ObjectSet::ForEachDocument(absl::FunctionRef<void(std::string json)> visit) const {
  const std::vector<ObjectKind> kinds = KindsReferenced();
  std::set<std::pair<absl::string_view, absl::string_view>> referenced;
  for (const ObjectKind& kind : kinds) referenced.emplace(kind.group, kind.kind);
  for (const Object& object : impl_->objects) {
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
      if (seen.insert(kube::AllReadKinds().Find(use.kind.group, use.kind.name)).second) {
        kinds.push_back(ToObjectKind(use.kind));
      }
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
  return impl_->arena.bytes() + impl_->objects.size() * sizeof(Object) +
         impl_->position_by_identity.capacity() * (sizeof(Identity) + sizeof(size_t)) +
         impl_->counts.size() * kBytesPerCount + impl_->doubts.bytes() + impl_->pages.bytes();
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
