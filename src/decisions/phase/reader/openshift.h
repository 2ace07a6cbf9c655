#pragma once

#include <optional>

#include "absl/status/status.h"
#include "decisions/phase/reader/csrs.h"
#include "decisions/phase/reader/events.h"
#include "decisions/phase/reader/machine.h"
#include "decisions/phase/reader/nodes.h"
#include "objects/index.h"
#include "objects/reader.h"

namespace kverdict::kube::phase {

inline constexpr KindUse kOpenShiftMachines = {{"machine.openshift.io", "Machine", "machines"}, R"(
    metadata{finalizers,
             labels{machine.openshift.io/cluster-api-cluster,machine.openshift.io/instance-type,
                    machine.openshift.io/region,machine.openshift.io/zone},
             annotations{machine.openshift.io/exclude-node-draining,
                         machine.openshift.io/delete-machine,
                         machine.openshift.io/cluster-api-delete-machine}},
    spec{authoritativeAPI,providerSpec{value{}},lifecycleHooks{preDrain{name},preTerminate{name}}},
    status{authoritativeAPI,errorReason,errorMessage,addresses{type,address},
           conditions{type,status,reason}})"};

// Reads the OpenShift Machines of one dump. Each kind of companion is indexed once, when the first
// Machine needs it: a cluster at rest has no certificate request parsed.
class OpenShiftReader {
 public:
  explicit OpenShiftReader(const Index& index) : index_(index) {}

  // Fills in all of `request` but `now`.
  absl::Status Read(const Object& machine, Request& request);

 private:
  template <typename Companions>
  const Companions& Indexed(std::optional<Companions>& companions) {
    return companions ? *companions : companions.emplace(index_);
  }

  v1::DeletionCause DeletionCauseOf(const Object& machine, const Request& request);

  const Index& index_;
  std::optional<Nodes> nodes_;
  std::optional<KubeletCsrs> csrs_;
  std::optional<HealthCheckDeletions> deletions_;
};

}  // namespace kverdict::kube::phase
