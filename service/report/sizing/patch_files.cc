#include "report/sizing/patch_files.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "report/sizing/patch_folder.h"
#include "report/structured.h"
#include "terminal/terminal.h"
#include "values/errors.h"
#include "values/json_writer.h"
#include "values/text.h"

namespace kverdict::report {
namespace {

using Answer = v1::ExplainRestrictionsResponse;
using Place = simdjson::simdjson_result<simdjson::dom::element>;

constexpr std::array<const char*, 2> kContainerLists = {"initContainers", "containers"};

std::string TextAt(const Place& place) {
  std::string_view text;
  return place.get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

// For a workload or a patch to one.
Place PodSpecOf(const Place& root, absl::string_view kind) {
  const Place spec = kind == "CronJob" ? root["spec"]["jobTemplate"]["spec"] : root["spec"];
  return spec["template"]["spec"];
}

// API version, kind, namespace and name.
using Identity = std::array<std::string, 4>;
using ContainerNames = std::array<std::vector<std::string>, kContainerLists.size()>;

std::map<Identity, ContainerNames> ContainersOfWorkloads(const ObjectSet& objects) {
  std::map<Identity, ContainerNames> workloads;
  simdjson::dom::parser parser;
  objects.ForEachDocument([&](const std::string& json) {
    if (!absl::StrContains(json, R"("template":)")) return;
    const Place root = parser.parse(json);
    const Identity identity = {TextAt(root["apiVersion"]), TextAt(root["kind"]),
                               TextAt(root["metadata"]["namespace"]),
                               TextAt(root["metadata"]["name"])};
    ContainerNames& names = workloads[identity];
    for (size_t i = 0; i < kContainerLists.size(); ++i) {
      simdjson::dom::array list;
      if (PodSpecOf(root, identity[1])[kContainerLists[i]].get(list) != simdjson::SUCCESS) continue;
      names[i].reserve(list.size());
      for (const simdjson::dom::element item : list) names[i].push_back(TextAt(item["name"]));
    }
  });
  return workloads;
}

// Kustomize moves the containers that a patch names to the front, which would change the order in
// which they start. So those before them are named too.
void WriteInTemplateOrder(simdjson::dom::array patched, const std::vector<std::string>& names,
                          JsonWriter& json) {
  json.BeginArray();
  auto next = names.begin();
  for (const simdjson::dom::element item : patched) {
    if (const auto own = std::find(next, names.end(), TextAt(item["name"])); own != names.end()) {
      for (; next != own; ++next) json.BeginObject().Key("name").String(*next).End();
      ++next;
    }
    json.Raw(simdjson::minify(item));
  }
  json.End();
}

std::string MergePatchObject(const v1::Subject& subject, const std::string& patch,
                             const ContainerNames& names) {
  JsonWriter json;
  json.BeginObject().Key("apiVersion").String(subject.api_version());
  json.Key("kind").String(subject.kind());
  json.Key("metadata").BeginObject().Key("name").String(subject.name());
  if (!subject.namespace_().empty()) json.Key("namespace").String(subject.namespace_());
  json.End().Key("spec").BeginObject();
  if (subject.kind() == "CronJob") json.Key("jobTemplate").BeginObject().Key("spec").BeginObject();
  json.Key("template").BeginObject().Key("spec").BeginObject();

  simdjson::dom::parser parser;
  const Place pod_spec = PodSpecOf(parser.parse(patch), subject.kind());
  for (size_t i = 0; i < kContainerLists.size(); ++i) {
    simdjson::dom::array list;
    if (pod_spec[kContainerLists[i]].get(list) != simdjson::SUCCESS) continue;
    WriteInTemplateOrder(list, names[i], json.Key(kContainerLists[i]));
  }
  return std::move(json).Take();
}

// Only ASCII gets in, as YAML has line breaks beyond it and characters that it forbids.
std::string Comment(size_t indent, absl::string_view text) {
  std::string ascii;
  for (const char c : text) {
    if (absl::ascii_isprint(static_cast<unsigned char>(c))) {
      ascii += c;
    } else {
      absl::StrAppendFormat(&ascii, "\\x%02x", static_cast<unsigned char>(c));
    }
  }
  const std::string wrapped = Terminal{.width = 98}.Paragraph(indent, ascii);
  std::string out;
  for (const absl::string_view line : absl::StrSplit(wrapped, '\n', absl::SkipEmpty())) {
    absl::StrAppend(&out, "# ", line, "\n");
  }
  return out;
}

std::string Describe(const v1::Subject& subject) {
  return absl::StrCat(subject.kind(), " ", subject.namespace_(),
                      subject.namespace_().empty() ? "" : "/", subject.name());
}

std::string Header(const v1::Subject& subject, const Answer& answer) {
  std::string held;
  std::string notes;
  for (const v1::Restriction& entry : answer.restrictions()) {
    const bool is_note = entry.effect() == v1::RESTRICTION_EFFECT_NOTE;
    if (is_note && entry.severity() < v1::SEVERITY_WARNING && entry.rule() != "input.in-doubt") {
      continue;
    }
    (is_note ? notes : held) += Comment(2, absl::StrCat(entry.rule(), ": ", entry.message()));
  }
  return absl::StrCat(Comment(0, absl::StrCat(Describe(subject), " (", subject.api_version(),
                                              "), from ", answer.recommendation_origin(), ".")),
                      answer.automated()
                          ? "# The workload is automated, and this is its patch.\n"
                          : "# ADVICE: this is a proposedPatch. Review it before it is applied.\n",
                      held.empty() ? "# Nothing is held back.\n" : "# Held back:\n", held,
                      notes.empty() ? "" : "# Look at:\n", notes);
}

// `shop_deployment_web.yaml`. What Kubernetes would not allow in a name is written as %XX, so names
// differ even where case is ignored. A long one ends in a checksum.
std::string FileName(const v1::Subject& subject) {
  constexpr size_t kLongest = 200;
  const std::string place = subject.namespace_().empty() ? "default" : subject.namespace_();
  std::string name;
  for (const std::string& part : {place, absl::AsciiStrToLower(subject.kind()), subject.name()}) {
    if (!name.empty()) name += '_';
    for (const char c : part) {
      const auto byte = static_cast<unsigned char>(c);
      if (absl::ascii_islower(byte) || absl::ascii_isdigit(byte) ||
          (!name.empty() && (c == '-' || c == '.'))) {
        name += c;
      } else {
        absl::StrAppendFormat(&name, "%%%02X", byte);
      }
    }
  }
  if (name.size() > kLongest) name = absl::StrCat(name.substr(0, kLongest), "_", Checksum(name));
  return name + ".yaml";
}

// Kustomize takes a target's names for regular expressions.
std::string Literally(absl::string_view name) {
  std::string pattern;
  for (const char c : name) {
    if (absl::StrContains(R"(\.+*?()|[]{}^$)", c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

// A JSON patch is a list of operations, so only its entry can say which object it is for.
void WriteEntry(const std::string& file, const v1::Subject& subject, const Answer& answer,
                JsonWriter& json) {
  json.BeginObject().Key("path").String(file);
  if (answer.patch_type() == v1::PATCH_TYPE_JSON) {
    const absl::string_view api = subject.api_version();
    json.Key("target").BeginObject().Key("group").String(Literally(api.substr(0, api.find('/'))));
    json.Key("kind").String(subject.kind()).Key("name").String(Literally(subject.name()));
    if (!subject.namespace_().empty())
      json.Key("namespace").String(Literally(subject.namespace_()));
    json.End();
  }
  json.End();
}

std::string WhyNoPatch(const v1::DecisionResult& result) {
  if (result.has_error()) return result.error().message();
  std::vector<absl::string_view> rules;
  for (const v1::Restriction& entry : result.restrictions().restrictions()) {
    if (entry.effect() == v1::RESTRICTION_EFFECT_NOTE) continue;
    if (rules.empty() || rules.back() != entry.rule()) rules.emplace_back(entry.rule());
  }
  return rules.empty() ? "nothing changes" : absl::StrCat("held back by ", NameSome(rules));
}

}  // namespace

absl::StatusOr<PatchFiles> RenderPatchFiles(const v1::DecideObjectsResponse& response,
                                            const ObjectSet& objects) {
  std::map<Identity, ContainerNames> containers = ContainersOfWorkloads(objects);
  PatchFiles files;
  JsonWriter component;
  component.BeginObject().Key("apiVersion").String("kustomize.config.k8s.io/v1alpha1");
  component.Key("kind").String("Component").Key("patches").BeginArray();
  std::string without_patch;
  for (const v1::DecisionResult& result : response.results()) {
    if (result.decision() != v1::DECISION_RESTRICTIONS) continue;
    const v1::Subject& subject = result.subject();
    const Answer& answer = result.restrictions();
    const std::string& patch = answer.automated() ? answer.patch() : answer.proposed_patch();
    if (patch.empty()) {
      without_patch += Comment(2, absl::StrCat(Describe(subject), ": ", WhyNoPatch(result)));
      continue;
    }
    const ContainerNames& names =
        containers[{subject.api_version(), subject.kind(), subject.namespace_(), subject.name()}];
    const absl::StatusOr<std::string> yaml = JsonToYaml(
        answer.patch_type() == v1::PATCH_TYPE_JSON ? patch
                                                   : MergePatchObject(subject, patch, names));
    KVERDICT_RETURN_IF_ERROR(yaml.status());
    const std::string file = FileName(subject);
    if (!files.emplace(file, absl::StrCat(Header(subject, answer), *yaml)).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("two workloads go by the name ", Describe(subject)));
    }
    WriteEntry(file, subject, answer, component);
  }
  if (files.empty() && without_patch.empty()) return files;

  const absl::StatusOr<std::string> yaml = JsonToYaml(std::move(component).Take());
  KVERDICT_RETURN_IF_ERROR(yaml.status());
  files[kKustomization] =
      absl::StrCat("# List this folder under `components` in the workloads' kustomization.\n",
                   without_patch.empty() ? "" : "# Without a patch:\n", without_patch, *yaml);
  return files;
}

}  // namespace kverdict::report
