#include "decisions/restrictions/core/patch.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "values/json_writer.h"

namespace kverdict::restrictions {
namespace {

// One of a container's two resource maps.
struct Section {
  absl::string_view name;
  Field (*field_of)(Resource);
};
constexpr std::array<Section, 2> kSections = {{{"limits", LimitOf}, {"requests", RequestOf}}};

absl::string_view ListName(bool init) { return init ? "initContainers" : "containers"; }

// What a patch does to one container.
struct Edit {
  const Container& container;
  const Values& target;

  const google::protobuf::Map<std::string, std::string>& Written(Field field) const {
    const v1::WorkloadContainer::Resources& resources = container.facts->resources();
    return IsLimit(field) ? resources.limits() : resources.requests();
  }

  // Both fields of a changed resource are written, so that no default shifts under the other. An
  // unset one is written, as a removal, only if the template names it.
  bool Writes(Field field) const {
    const Resource resource = ResourceOf(field);
    if (target[RequestOf(resource)] == container.current[RequestOf(resource)] &&
        target[LimitOf(resource)] == container.current[LimitOf(resource)]) {
      return false;
    }
    return target[field] || Written(field).contains(KeyOf(resource));
  }

  bool Writes(const Section& section) const {
    return Writes(section.field_of(kCpu)) || Writes(section.field_of(kMemory));
  }
};

template <typename Visit>
void ForEachEdit(const Evaluation& run, Values Container::* target, bool init, Visit visit) {
  for (const Container& container : run.containers) {
    if (container.in_init_list() == init && container.*target != container.current) {
      visit(Edit{container, container.*target});
    }
  }
}

void WriteMergeSection(JsonWriter& json, const Edit& edit, const Section& section) {
  bool opened = false;
  for (const Resource resource : kResources) {
    const Field field = section.field_of(resource);
    if (!edit.Writes(field)) continue;
    if (!std::exchange(opened, true)) json.Key(section.name).BeginObject();
    json.Key(KeyOf(resource));
    if (edit.target[field]) {
      json.String(AmountText(resource, edit.target[field]));
    } else {
      json.Null();
    }
  }
  if (opened) json.End();
}

void WriteMergeContainer(JsonWriter& json, const Edit& edit) {
  json.BeginObject().Key("name").String(edit.container.name()).Key("resources").BeginObject();
  for (const Section& section : kSections) WriteMergeSection(json, edit, section);
  json.End().End();
}

std::string StrategicMergePatch(const Evaluation& run, Values Container::* target) {
  JsonWriter json;
  json.BeginObject().Key("spec").BeginObject();
  if (run.Is(v1::WORKLOAD_KIND_CRON_JOB)) {
    json.Key("jobTemplate").BeginObject().Key("spec").BeginObject();
  }
  json.Key("template").BeginObject().Key("spec").BeginObject();
  for (const bool init : {false, true}) {
    bool opened = false;
    ForEachEdit(run, target, init, [&](const Edit& edit) {
      if (!std::exchange(opened, true)) json.Key(ListName(init)).BeginArray();
      WriteMergeContainer(json, edit);
    });
    if (opened) json.End();
  }
  return std::move(json).Take();
}

// The whole map, since `add` replaces it: the template's entries under the edit's.
void WriteWholeSection(JsonWriter& json, const Edit& edit, const Section& section) {
  std::map<std::string, std::string> entries;
  for (const auto& entry : edit.Written(section.field_of(kCpu)))
    entries[entry.first] = entry.second;
  for (const Resource resource : kResources) {
    const Field field = section.field_of(resource);
    if (!edit.Writes(field)) continue;
    if (edit.target[field]) {
      entries[KeyOf(resource)] = AmountText(resource, edit.target[field]);
    } else {
      entries.erase(KeyOf(resource));
    }
  }
  json.BeginObject();
  for (const auto& [key, value] : entries) json.Key(key).String(value);
  json.End();
}

void WriteOperations(JsonWriter& json, const Edit& edit) {
  const Container& container = edit.container;
  const std::string path = absl::StrCat("/spec/template/spec/", ListName(container.in_init_list()),
                                        "/", container.template_index, "/");
  const auto begin = [&](absl::string_view operation, absl::string_view key) -> JsonWriter& {
    json.BeginObject().Key("op").String(operation).Key("path").String(absl::StrCat(path, key));
    return json.Key("value");
  };
  // Fails the patch if the list has been reordered since.
  begin("test", "name").String(container.name()).End();
  if (!container.facts->has_resources()) begin("add", "resources").BeginObject().End().End();
  for (const Section& section : kSections) {
    if (!edit.Writes(section)) continue;
    WriteWholeSection(begin("add", absl::StrCat("resources/", section.name)), edit, section);
    json.End();
  }
}

std::string JsonPatch(const Evaluation& run, Values Container::* target) {
  JsonWriter json;
  json.BeginArray();
  for (const bool init : {true, false}) {
    ForEachEdit(run, target, init, [&json](const Edit& edit) { WriteOperations(json, edit); });
  }
  return std::move(json).Take();
}

}  // namespace

v1::PatchType PatchTypeOf(const Evaluation& run) {
  return run.Is(v1::WORKLOAD_KIND_ROLLOUT) ? v1::PATCH_TYPE_JSON : v1::PATCH_TYPE_STRATEGIC_MERGE;
}

std::string WritePatch(const Evaluation& run, Values Container::* target) {
  const auto changes = [target](const Container& each) { return each.*target != each.current; };
  if (std::none_of(run.containers.begin(), run.containers.end(), changes)) return {};
  return PatchTypeOf(run) == v1::PATCH_TYPE_JSON ? JsonPatch(run, target)
                                                 : StrategicMergePatch(run, target);
}

}  // namespace kverdict::restrictions
