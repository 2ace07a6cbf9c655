#include "causes/owner/reader/observe.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "causes/scene.h"
#include "values/text.h"

namespace kverdict::causes::owner {

namespace {

// Cluster API's own kinds go together, as a dump that lacks one tends to lack the others.
std::string ExportCommand(const Target& target, absl::string_view namespace_name) {
  if (target.kind.group == kCluster.group) {
    return kube::KubectlGet({kCluster, kMachineSet, kMachineDeployment}, namespace_name);
  }
  return absl::StrCat(KubectlOn("get", StandIn(target, namespace_name)), " -o yaml");
}

}  // namespace

kube::Object StandIn(const Target& target, absl::string_view namespace_name) {
  kube::Object object;
  object.api_version = target.api_version;
  object.group = target.kind.group;
  object.kind = target.kind.name;
  object.namespace_name = namespace_name;
  object.name = target.name;
  return object;
}

Gap Unreadable(const kube::Reading& reading) {
  const kube::Object& object = reading.object();
  Gap gap{.what = absl::StrCat("a value cannot be read: ", reading.status().message())};
  if (!kube::IsMasked(object.name))
    gap.command = absl::StrCat(KubectlOn("get", object), " -o yaml");
  return gap;
}

Gap Missing(const Target& target, absl::string_view namespace_name) {
  const absl::string_view kind = Echo(target.kind.name);
  if (target.name.empty()) return {.what = absl::StrCat("the input does not name the ", kind)};
  if (kube::IsMasked(target.name)) {
    return {.what = absl::StrCat("the name of the ", kind, " is masked")};
  }
  return {.what = absl::StrCat("the input lacks ", kind, "/", Echo(target.name)),
          .command = ExportCommand(target, kube::NamespaceOrDefault(namespace_name))};
}

bool IsV1beta1(const kube::Field& root) {
  const kube::Field field = root["apiVersion"];
  if (absl::EndsWith(field.String(), "/v1beta1")) return true;
  if (!absl::EndsWith(field.String(), "/v1beta2")) {
    field.Fail(absl::StrCat(Quoted(field.String()), " is neither v1beta2 nor v1beta1"));
  }
  return false;
}

absl::string_view Unmasked(const kube::Field& field) {
  const absl::string_view text = field.String();
  if (kube::IsMasked(text)) field.Fail("is masked");
  return text;
}

Target ReadTarget(const kube::Field& reference) {
  Target target{
      .kind = {.group = Unmasked(reference["apiGroup"]), .name = Unmasked(reference["kind"])},
      .name = reference["name"].String(),
      .api_version = Unmasked(reference["apiVersion"])};
  const size_t slash = target.api_version.find('/');
  if (target.kind.group.empty() && slash != absl::string_view::npos) {
    target.kind.group = target.api_version.substr(0, slash);
  }
  // A trimmed reference may give no group at all.
  for (const kube::Kind& known : {kMachineSet, kKubeadmControlPlane}) {
    if (target.kind.name == known.name &&
        (target.kind.group.empty() || target.kind.group == known.group)) {
      target.kind = known;
    }
  }
  return target;
}

kube::Field ConditionField(const kube::Field& root, absl::string_view type) {
  const kube::Field status = root["status"];
  kube::Field condition = status["v1beta2"]["conditions"].ItemWith("type", type);
  if (!condition.present()) condition = status["conditions"].ItemWith("type", type);
  Unmasked(condition["status"]);
  return condition;
}

Record ReadRecord(const kube::Field& root, absl::string_view annotation) {
  const kube::Field annotations = root["metadata"]["annotations"];
  if (!annotations.Has(annotation)) return {};
  Record record = ParseRecord(annotations[annotation].String());
  // What an anonymiser has spoilt may have been sound.
  if (record.state == Record::State::kMalformed) Unmasked(annotations[annotation]);
  return record;
}

}  // namespace kverdict::causes::owner
