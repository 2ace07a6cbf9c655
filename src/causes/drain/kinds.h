#pragma once

#include "objects/object.h"

namespace kverdict::causes::drain {

// Beside the Machine.
inline constexpr kube::Kind kDrainRule = {"cluster.x-k8s.io", "MachineDrainRule",
                                          "machinedrainrules"};

// In the cluster in which the Node runs.
inline constexpr kube::Kind kPod = {"", "Pod", "pods"};
inline constexpr kube::Kind kBudget = {"policy", "PodDisruptionBudget", "poddisruptionbudgets"};
inline constexpr kube::Kind kDaemonSet = {"apps", "DaemonSet", "daemonsets"};
inline constexpr kube::Kind kNamespace = {"", "Namespace", "namespaces", false};
inline constexpr kube::Kind kVolume = {"", "PersistentVolume", "persistentvolumes", false};
inline constexpr kube::Kind kAttachment = {"storage.k8s.io", "VolumeAttachment",
                                           "volumeattachments", false};

}  // namespace kverdict::causes::drain
