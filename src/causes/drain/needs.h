#pragma once

#include <optional>
#include <vector>

#include "absl/strings/string_view.h"
#include "causes/drain/facts.h"
#include "kverdict/v1/service.pb.h"
#include "objects/index.h"
#include "objects/object.h"

namespace kverdict::causes {

// A Node whose Pods, with their budgets, DaemonSets and Namespaces, would explain a Machine.
struct DrainNeed {
  const kube::Object* machine = nullptr;
  absl::string_view cluster_name;  // Empty on OpenShift.
  absl::string_view node;
  bool volumes = false;  // Also PersistentVolumes and VolumeAttachments.
};

// From the answers to a dump that does not hold those objects yet, in the answers' order.
std::vector<DrainNeed> DrainNeeds(const kube::Index& index,
                                  const v1::DecideObjectsResponse& response);

namespace drain {

// The step to look at for a Machine, if any. `to_be_deleted`: a health check gives that action.
std::optional<Step> StepOf(const kube::Object& machine,
                           const v1::DeriveMachinePhaseResponse& answer, bool to_be_deleted);

}  // namespace drain
}  // namespace kverdict::causes
