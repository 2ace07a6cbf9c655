#include "cli/compare/edits.h"

#include <simdjson.h>

#include <set>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "cli/compare/choices.h"
#include "decisions/registry.h"
#include "input/documents.h"
#include "input/files.h"
#include "input/text.h"
#include "library/internals.h"
#include "library/kinds.h"
#include "terminal/terminal.h"
#include "values/errors.h"
#include "values/json_writer.h"
#include "values/text.h"

namespace kverdict::cli {
namespace {

using kube::Object;
using simdjson::dom::element;

kube::Kind KindOf(const Edit& edit) {
  const size_t slash = edit.api_version.find('/');
  return {absl::string_view(edit.api_version).substr(0, slash == std::string::npos ? 0 : slash),
          edit.kind};
}

std::string Describe(const Edit& edit) {
  return absl::StrCat(Echo(edit.kind), " ", Echo(edit.namespace_name),
                      edit.namespace_name.empty() ? "" : "/", Echo(edit.name));
}

absl::Status Unread(const Edit& edit, absl::string_view path) {
  return absl::InvalidArgumentError(absl::StrCat(Describe(edit), ": no decision reads ", Echo(path),
                                                 ", so its effect cannot be shown"));
}

std::string TextAt(element object, std::string_view pointer) {
  std::string_view text;
  return object.at_pointer(pointer).get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

bool IsIdentity(absl::string_view path) {
  return path == "apiVersion" || path == "kind" || path == "metadata.name" ||
         path == "metadata.namespace" || path == "metadata.uid";
}

// `fields` is null if nothing reads the value.
absl::Status Walk(element value, const kube::FieldSet* fields, const std::string& path,
                  bool in_list, Edit& edit) {
  if (simdjson::dom::object members; value.get(members) == simdjson::SUCCESS) {
    for (const auto [key, member] : members) {
      const absl::string_view name(key.data(), key.size());
      KVERDICT_RETURN_IF_ERROR(Walk(member, fields == nullptr ? nullptr : fields->Member(name),
                                    absl::StrCat(path, path.empty() ? "" : ".", name), in_list,
                                    edit));
    }
    if (members.size() > 0 || fields != nullptr) return absl::OkStatus();
  }
  if (fields == nullptr) {
    if (!in_list) return Unread(edit, path);
    if (edit.unread_in_list.empty()) edit.unread_in_list = path;
    return absl::OkStatus();
  }
  if (!in_list && !IsIdentity(path)) edit.fields.push_back(path);
  if (simdjson::dom::array items; value.get(items) == simdjson::SUCCESS) {
    const std::string of_items = path + "[]";
    for (const element item : items) {
      KVERDICT_RETURN_IF_ERROR(Walk(item, fields, of_items, true, edit));
    }
  }
  return absl::OkStatus();
}

// A quota is enforced from its status, into which its controller copies the limits.
std::string SequelOf(const Edit& edit, element value) {
  element hard;
  if (edit.api_version != "v1" || edit.kind != "ResourceQuota" ||
      value.at_pointer("/spec/hard").get(hard) != simdjson::SUCCESS) {
    return "";
  }
  JsonWriter json;
  json.BeginObject().Key("apiVersion").String(edit.api_version).Key("kind").String(edit.kind);
  json.Key("metadata").BeginObject().Key("name").String(edit.name);
  if (!edit.namespace_name.empty()) json.Key("namespace").String(edit.namespace_name);
  json.End().Key("status").BeginObject().Key("hard").Raw(simdjson::minify(hard));
  return std::move(json).Take();
}

absl::Status AddEdits(element value, const std::string& file, std::vector<Edit>& edits) {
  simdjson::dom::array items;
  if (value.get(items) == simdjson::SUCCESS || value["items"].get(items) == simdjson::SUCCESS) {
    for (const element item : items) KVERDICT_RETURN_IF_ERROR(AddEdits(item, file, edits));
    return absl::OkStatus();
  }
  Edit edit = {file,
               TextAt(value, "/apiVersion"),
               TextAt(value, "/kind"),
               TextAt(value, "/metadata/namespace"),
               TextAt(value, "/metadata/name"),
               simdjson::minify(value)};
  if (edit.api_version.empty() || edit.kind.empty() || edit.name.empty()) {
    return absl::InvalidArgumentError("each edit needs apiVersion, kind and metadata.name");
  }
  const kube::ReadKind* read = kube::AllReadKinds().Find(KindOf(edit).group, edit.kind);
  if (read != nullptr && !read->kind.namespaced) edit.namespace_name.clear();
  const kube::FieldSet& fields =
      read != nullptr ? read->fields : kube::AllReadKinds().other_fields();
  KVERDICT_RETURN_IF_ERROR(Walk(value, &fields, "", false, edit));
  if (edit.fields.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(Describe(edit), " sets no field"));
  }
  edit.sequel = SequelOf(edit, value);
  edits.push_back(std::move(edit));
  return absl::OkStatus();
}

absl::Status AddFile(File& file, InputBudget& budget, std::vector<Edit>& edits) {
  if (!file.content.ok()) return file.content.status();
  simdjson::dom::parser parser;
  return ForEachDocument(*std::move(file.content), budget, [&](const std::string& json) {
    element root;
    if (const auto error = parser.parse(json).get(root); error != simdjson::SUCCESS) {
      return absl::InvalidArgumentError(simdjson::error_message(error));
    }
    return AddEdits(root, Printable(file.name), edits);
  });
}

const Object* TargetOf(const Edit& edit, const kube::Index& index) {
  return index.Find(KindOf(edit), edit.namespace_name, edit.name);
}

// Some fields are kept whole, or for another version of the API, and only the reader knows them.
std::vector<std::string> UnknownFields(const Object& object) {
  std::vector<std::string> all;
  if (kube::AllReadKinds().Find(object.group, object.kind) == nullptr) return all;
  for (const decisions::Descriptor* decision : decisions::All()) {
    const auto unknown_fields = decision->traits().reader.unknown_fields;
    if (unknown_fields == nullptr) continue;
    const std::vector<std::string> paths = unknown_fields(object);
    all.insert(all.end(), paths.begin(), paths.end());
  }
  return all;
}

absl::Status CheckEffect(const Edit& edit, const Object& before, const Object& after) {
  if (!edit.unread_in_list.empty() && before.json == after.json) {
    return Unread(edit, edit.unread_in_list);
  }
  const std::vector<std::string> known = UnknownFields(before);
  for (const std::string& path : UnknownFields(after)) {
    if (!absl::c_linear_search(known, path)) return Unread(edit, path);
  }
  return absl::OkStatus();
}

absl::Status Absent(const Edit& edit, absl::Span<ObjectSet* const> sets) {
  std::set<std::string> names;
  for (const ObjectSet* objects : sets) {
    const kube::Index index = ObjectSetInternals::IndexOf(*objects);
    for (const Object* object : index.All(KindOf(edit))) {
      names.insert(absl::StrCat(object->namespace_name, object->namespace_name.empty() ? "" : "/",
                                object->name));
    }
  }
  return absl::InvalidArgumentError(absl::StrCat("the input has no ", Describe(edit), " of ",
                                                 Echo(edit.api_version), Choices(names)));
}

// Adds to `found` the edits whose object the set has.
absl::Status MergeInto(ObjectSet& objects, absl::Span<const Edit> edits,
                       std::set<const Edit*>& found) {
  const ObjectSet original = objects.Overlay();
  const kube::Index before = ObjectSetInternals::IndexOf(original);
  for (const Edit& edit : edits) {
    if (TargetOf(edit, before) == nullptr) continue;
    found.insert(&edit);
    KVERDICT_RETURN_IF_ERROR(InFile(edit.file, objects.Merge(edit.json, {.name = edit.file})));
    if (!edit.sequel.empty()) KVERDICT_RETURN_IF_ERROR(objects.Merge(edit.sequel));
  }
  const kube::Index after = ObjectSetInternals::IndexOf(objects);
  for (const Edit& edit : edits) {
    const Object* was = TargetOf(edit, before);
    const Object* is = TargetOf(edit, after);
    if (was == nullptr || is == nullptr) continue;
    KVERDICT_RETURN_IF_ERROR(InFile(edit.file, CheckEffect(edit, *was, *is)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Edit>> ReadEdits(const std::vector<std::string>& paths) {
  std::vector<Edit> edits;
  InputBudget budget;
  for (const std::string& path : paths) {
    const size_t earlier = edits.size();
    KVERDICT_RETURN_IF_ERROR(ReadFiles(
        path, budget, [&](File file) { return InFile(file.name, AddFile(file, budget, edits)); }));
    if (edits.size() == earlier) {
      return InFile(DisplayName(path), absl::InvalidArgumentError("it holds no edit"));
    }
  }
  return edits;
}

absl::Status SupposeEdits(absl::Span<const Edit> edits, absl::Span<ObjectSet* const> sets,
                          bool skip_absent, report::Comparison& comparison) {
  if (edits.empty()) return absl::OkStatus();
  std::set<const Edit*> found;
  for (ObjectSet* objects : sets) KVERDICT_RETURN_IF_ERROR(MergeInto(*objects, edits, found));
  for (const Edit& edit : edits) {
    if (!skip_absent && !found.contains(&edit)) return InFile(edit.file, Absent(edit, sets));
    const std::vector<absl::string_view> fields(edit.fields.begin(), edit.fields.end());
    comparison.assumptions.push_back(
        absl::StrCat(Describe(edit), " has ", NameSome(fields), " as in ", edit.file, "."));
  }
  return absl::OkStatus();
}

}  // namespace kverdict::cli
