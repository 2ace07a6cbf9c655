#include "decisions/restrictions/core/patch.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

// One of a container's two resource maps.
struct Section {
  absl::string_view name;
  Field (*field_of)(Resource);
};
constexpr std::array<Section, 2> kSections = {{{"limits", LimitOf}, {"requests", RequestOf}}};

absl::string_view ListName(bool init) { return init ? "initContainers" : "containers"; }

// Starts the next member or element of the JSON object or array that is open at the end of `out`.
void Separate(std::string& out) {
  if (out.back() != '{' && out.back() != '[') out += ',';
}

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

void AppendMergeSection(std::string& out, const Edit& edit, const Section& section) {
  Separate(out);
  absl::StrAppend(&out, "\"", section.name, "\":{");
  for (const Resource resource : kResources) {
    const Field field = section.field_of(resource);
    if (!edit.Writes(field)) continue;
    Separate(out);
    absl::StrAppend(&out, "\"", KeyOf(resource), "\":");
    if (edit.target[field]) {
      absl::StrAppend(&out, "\"", AmountText(resource, edit.target[field]), "\"");
    } else {
      out += "null";
    }
  }
  out += '}';
}

void AppendMergeContainer(std::string& out, const Edit& edit) {
  Separate(out);
  out += R"({"name":)";
  AppendJsonString(out, edit.container.name());
  out += R"(,"resources":{)";
  for (const Section& section : kSections) {
    if (edit.Writes(section)) AppendMergeSection(out, edit, section);
  }
  out += "}}";
}

std::string StrategicMergePatch(const Evaluation& run, Values Container::* target) {
  const bool cron_job = run.Is(v1::WORKLOAD_KIND_CRON_JOB);
  std::string out;
  out.reserve(256);
  if (cron_job) out += R"({"spec":{"jobTemplate":)";
  out += R"({"spec":{"template":{"spec":{)";
  for (const bool init : {false, true}) {
    bool opened = false;
    ForEachEdit(run, target, init, [&](const Edit& edit) {
      if (!std::exchange(opened, true)) {
        Separate(out);
        absl::StrAppend(&out, "\"", ListName(init), "\":[");
      }
      AppendMergeContainer(out, edit);
    });
    if (opened) out += ']';
  }
  out += cron_job ? "}}}}}}" : "}}}}";
  return out;
}

// The whole map, since `add` replaces it: the template's entries under the edit's.
void AppendWholeSection(std::string& out, const Edit& edit, const Section& section) {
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
  out += '{';
  for (const auto& [key, value] : entries) {
    Separate(out);
    AppendJsonString(out, key);
    out += ':';
    AppendJsonString(out, value);
  }
  out += '}';
}

void AppendOperations(std::string& out, const Edit& edit) {
  const Container& container = edit.container;
  const auto open = [&](absl::string_view operation, absl::string_view key) {
    Separate(out);
    absl::StrAppend(&out, R"({"op":")", operation, R"(","path":"/spec/template/spec/)",
                    ListName(container.in_init_list()), "/", container.template_index, "/", key,
                    R"(","value":)");
  };
  open("test", "name");  // Fails the patch if the list has been reordered since.
  AppendJsonString(out, container.name());
  out += '}';
  if (!container.facts->has_resources()) {
    open("add", "resources");
    out += "{}}";
  }
  for (const Section& section : kSections) {
    if (!edit.Writes(section)) continue;
    open("add", absl::StrCat("resources/", section.name));
    AppendWholeSection(out, edit, section);
    out += '}';
  }
}

std::string JsonPatch(const Evaluation& run, Values Container::* target) {
  std::string out = "[";
  for (const bool init : {true, false}) {
    ForEachEdit(run, target, init, [&out](const Edit& edit) { AppendOperations(out, edit); });
  }
  out += ']';
  return out;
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
