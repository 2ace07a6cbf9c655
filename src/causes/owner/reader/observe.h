#pragma once

#include <type_traits>
#include <utility>

#include "absl/strings/string_view.h"
#include "causes/owner/facts.h"
#include "objects/field.h"
#include "objects/object.h"

// Reading in which a bad value is a gap in one fact, and no error.
namespace kverdict::causes::owner {

inline constexpr kube::Kind kMachineSet = {"cluster.x-k8s.io", "MachineSet", "machinesets"};
inline constexpr kube::Kind kMachineDeployment = {"cluster.x-k8s.io", "MachineDeployment",
                                                  "machinedeployments"};
inline constexpr kube::Kind kKubeadmControlPlane = {"controlplane.cluster.x-k8s.io",
                                                    "KubeadmControlPlane", "kubeadmcontrolplanes"};

inline bool IsSameKind(const kube::Kind& a, const kube::Kind& b) {
  return a.group == b.group && a.name == b.name;
}

// What a reference names, in the namespace of the object that holds it.
struct Target {
  kube::Kind kind = {};
  absl::string_view name = {};
  absl::string_view api_version = {};  // If the reference gives one.
};

// Names an object that the dump lacks, in messages and commands. It has no fields.
kube::Object StandIn(const Target& target, absl::string_view namespace_name);

Gap Unreadable(const kube::Reading& reading);
Gap Missing(const Target& target, absl::string_view namespace_name);

// What `read` makes of the object's root, unless it meets a bad value.
template <typename Read, typename T = std::invoke_result_t<Read, kube::Field>>
Observed<T> Observe(const kube::Object& object, Read read) {
  kube::Reading reading(object);
  T value = read(reading.root());
  if (!reading.ok()) return {.gap = Unreadable(reading)};
  return {.value = std::move(value)};
}

// The following fail the field's Reading where they cannot answer.

// False for v1beta2.
bool IsV1beta1(const kube::Field& root);

absl::string_view Unmasked(const kube::Field& field);

// An owner reference, or an object reference of either API version.
Target ReadTarget(const kube::Field& reference);

// The condition that ConditionOf finds, whose status must be readable.
kube::Field ConditionField(const kube::Field& root, absl::string_view type);

Record ReadRecord(const kube::Field& root, absl::string_view annotation);

}  // namespace kverdict::causes::owner
