#include "decisions/restrictions/reader/containers.h"

#include <array>
#include <string>

#include "decisions/restrictions/reader/fields.h"

namespace kverdict::kube::restrictions {
namespace {

using ResourceMap = google::protobuf::Map<std::string, std::string>;

constexpr absl::string_view kInitContainers = "initContainers";
constexpr std::array<absl::string_view, 2> kContainerLists = {kInitContainers, "containers"};

v1::ContainerRole ReadRole(absl::string_view list, const Field& container) {
  if (list != kInitContainers) return v1::CONTAINER_ROLE_ORDINARY;
  return container["restartPolicy"].String() == "Always" ? v1::CONTAINER_ROLE_SIDECAR
                                                         : v1::CONTAINER_ROLE_INIT;
}

void ReadResource(absl::string_view name, const Field& quantity, ResourceMap& map) {
  if (!quantity.present()) return;
  map[std::string(name)] = name == "cpu" || name == "memory"
                               ? ReadQuantity(quantity, ScaleOf(name))
                               : std::string(quantity.StringOrNumber());
}

void ReadResources(const Field& resources, v1::WorkloadContainer& container) {
  if (!resources.IsObject()) return;
  v1::WorkloadContainer::Resources& typed = *container.mutable_resources();
  for (const auto& [name, quantity] : resources["requests"].Members()) {
    ReadResource(name, quantity, *typed.mutable_requests());
  }
  for (const auto& [name, quantity] : resources["limits"].Members()) {
    ReadResource(name, quantity, *typed.mutable_limits());
  }
}

void ReadJvmOptions(const Field& field, v1::WorkloadContainer& container) {
  for (const Field& word : field["command"].Items()) {
    container.add_command(std::string(word.String()));
  }
  for (const Field& word : field["args"].Items()) container.add_args(std::string(word.String()));
  for (const Field& variable : field["env"].Items()) {
    if (!variable["name"].present()) continue;  // Not a JVM's, so it was not kept.
    v1::WorkloadContainer::EnvVar& typed = *container.add_env();
    typed.set_name(std::string(variable["name"].String()));
    typed.set_value(std::string(variable["value"].String()));
  }
}

void ReadIstioSize(const Field& annotations, v1::WorkloadContainer::Resources& resources) {
  ResourceMap& requests = *resources.mutable_requests();
  ResourceMap& limits = *resources.mutable_limits();
  ReadResource("cpu", annotations["sidecar.istio.io/proxyCPU"], requests);
  ReadResource("memory", annotations["sidecar.istio.io/proxyMemory"], requests);
  ReadResource("cpu", annotations["sidecar.istio.io/proxyCPULimit"], limits);
  ReadResource("memory", annotations["sidecar.istio.io/proxyMemoryLimit"], limits);
}

// A container with `image: auto` only holds the place of one that a webhook injects.
void ReadPlaceholder(const Field& field, const Field& annotations,
                     v1::WorkloadContainer& container) {
  container.set_injected(true);
  container.set_placeholder(true);
  v1::WorkloadContainer::Resources& resources = *container.mutable_resources();
  if (container.name() == "istio-proxy") ReadIstioSize(annotations, resources);
  ReadResources(field["resources"], container);
  if (!resources.requests().empty() || !resources.limits().empty()) return;
  // The injector has defaults that we cannot see. To count the container as one without requests
  // would switch off the HPA guards, which hold only while every container has a request.
  container.clear_resources();
  container.set_not_found(true);
}

bool NamesCpuOrMemory(const Field& list) {
  return list["cpu"].present() || list["memory"].present();
}

}  // namespace

void ReadTemplate(const Object& workload, const Field& pod_template, Draft& draft) {
  const Field spec = pod_template["spec"];
  if (spec["containers"].Items().empty()) {
    spec["containers"].Fail("the pod template has no containers; give at least one");
  }
  draft.sources().Note("containers", workload, spec["containers"]);
  draft.request().set_pod_level_resources(NamesCpuOrMemory(spec["resources"]["requests"]) ||
                                          NamesCpuOrMemory(spec["resources"]["limits"]));
  for (const absl::string_view list : kContainerLists) {
    for (const Field& field : spec[list].Items()) {
      v1::WorkloadContainer& container = draft.AddContainer(workload, field["name"]);
      container.set_role(ReadRole(list, field));
      if (field["image"].String() == "auto") {
        ReadPlaceholder(field, pod_template["metadata"]["annotations"], container);
      } else {
        ReadResources(field["resources"], container);
        ReadJvmOptions(field, container);
      }
    }
  }
}

absl::StatusOr<absl::string_view> ReadSamplePod(const Object& pod, Draft& draft) {
  Reading reading(pod);
  const Field spec = reading.root()["spec"];
  *draft.request().mutable_overhead() = ReadCpuAndMemory(spec["overhead"]);
  for (const absl::string_view list : kContainerLists) {
    for (const Field& field : spec[list].Items()) {
      v1::WorkloadContainer* container = draft.FindContainer(field["name"].String());
      if (container == nullptr) {
        container = &draft.AddContainer(pod, field["name"]);
        container->set_injected(true);
        container->set_role(ReadRole(list, field));
      }
      if (!container->injected()) continue;
      // What the injector really set outranks what the template says of a placeholder.
      container->clear_not_found();
      container->clear_resources();
      ReadResources(field["resources"], *container);
    }
  }
  const absl::string_view priority_class = spec["priorityClassName"].String();
  if (!reading.ok()) return reading.status();
  return priority_class;
}

}  // namespace kverdict::kube::restrictions
