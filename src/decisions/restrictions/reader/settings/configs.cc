#include "decisions/restrictions/reader/settings/configs.h"

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/reader/kinds.h"
#include "objects/field.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::kube::restrictions {

absl::Status Configs::AddTo(const Subject& subject, Draft& draft) {
  const Objects cluster = index_.All(kClusterConfig);
  const Objects in_namespace = index_.In(kNamespaceConfig, subject.id.namespace_name);
  const absl::string_view kind = subject.id.kind;
  absl::Status status = AddLayer(cluster, v1::AUTOMATION_LEVEL_CLUSTER, "", draft);
  status.Update(AddLayer(cluster, v1::AUTOMATION_LEVEL_CLUSTER_WORKLOAD_TYPE, kind, draft));
  status.Update(AddLayer(in_namespace, v1::AUTOMATION_LEVEL_NAMESPACE, "", draft));
  status.Update(AddLayer(in_namespace, v1::AUTOMATION_LEVEL_NAMESPACE_WORKLOAD_TYPE, kind, draft));
  status.Update(AddLayer(subject.configs, v1::AUTOMATION_LEVEL_WORKLOAD, "", draft));
  for (const v1::WorkloadContainer& container : draft.request().containers()) {
    // The core refuses a repeated name, and should find it among the containers.
    if (draft.FindContainer(container.name()) != &container) continue;
    status.Update(
        AddLayer(subject.configs, v1::AUTOMATION_LEVEL_CONTAINER, container.name(), draft));
  }
  return status;
}

absl::Status Configs::AddLayer(Objects configs, v1::AutomationLevel level, absl::string_view name,
                               Draft& draft) {
  if (configs.empty()) return absl::OkStatus();
  if (configs.size() > 1) {
    Reading second(*configs[1]);
    second.Fail("metadata.name",
                absl::StrCat(Quoted(configs[0]->name), " and ", Quoted(configs[1]->name),
                             " both apply, and neither outranks the other; keep one"));
    return second.status();
  }
  const auto [known, added] = layers_.try_emplace({configs[0], level, std::string(name)});
  Layer& layer = known->second;
  if (added) layer = ReadLayer(*configs[0], level, name);
  KVERDICT_RETURN_IF_ERROR(layer.status);
  // The cluster's layer shows that the kill switch was seen, so it goes in even when it is empty.
  if (layer.config.has_settings() || level == v1::AUTOMATION_LEVEL_CLUSTER) {
    draft.sources().Include(absl::StrCat("configs[", draft.request().configs_size(), "].settings"),
                            layer.sources);
    *draft.request().add_configs() = layer.config;
  }
  return absl::OkStatus();
}

bool LacksKillSwitch(const v1::ExplainRestrictionsRequest& request) {
  absl::string_view mode;
  for (const v1::AutomationConfig& config : request.configs()) {
    if (config.level() == v1::AUTOMATION_LEVEL_CLUSTER) return false;
    if (config.settings().has_automation_mode()) mode = config.settings().automation_mode();
  }
  return mode == "Enabled";
}

}  // namespace kverdict::kube::restrictions
