#include "decisions/phase/core/steps.h"

#include <algorithm>
#include <array>

namespace kverdict::phase {
namespace {

constexpr StepRemedy kReadControllerLog = {
    "If this lasts, read the controller's log",
    "kubectl logs -n openshift-machine-api deployment/machine-api-controllers -c "
    "machine-controller"};
constexpr StepRemedy kReadInfrastructure = {
    "If this lasts, read the conditions of the object in spec.infrastructureRef, and its "
    "provider's log."};
constexpr StepRemedy kReadBootstrap = {
    "If this lasts, read the conditions of the object in spec.bootstrap.configRef, and its "
    "provider's log."};
constexpr StepRemedy kAskHookOwner = {
    "Check the controller that owns each hook. If it is gone for good, remove its hook from "
    "spec.lifecycleHooks."};
constexpr StepRemedy kAskAnnotationOwner = {
    "Check the controller that owns each hook. If it is gone for good, remove its annotation."};
constexpr StepRemedy kLookAtBudgets = {
    "If this lasts, look for Pods that do not terminate, and for a disruption budget that allows "
    "no eviction",
    "kubectl get poddisruptionbudgets -A"};

struct Row {
  v1::WaitingFor step;
  StepText text;
};

// In the enum's order.
constexpr std::array<Row, v1::WaitingFor_ARRAYSIZE> kRows = {{
    {v1::WAITING_FOR_UNSPECIFIED,
     {"",
      {"Give the whole Machine", "kubectl get machines.machine.openshift.io -A -o yaml"},
      {"Give the whole Machine", "kubectl get machines.cluster.x-k8s.io -A -o yaml"}}},
    {v1::WAITING_FOR_NOTHING, {"", {"Nothing to do."}}},
    {v1::WAITING_FOR_UNPAUSE,
     {"the pause to end",
      {"Look at the Cluster API Machine of the same name, or set spec.authoritativeAPI to "
       "MachineAPI."},
      {"To resume, remove the annotation cluster.x-k8s.io/paused and the Cluster's spec.paused."}}},
    {v1::WAITING_FOR_BOOTSTRAP_DATA, {"its bootstrap data", kReadBootstrap}},
    {v1::WAITING_FOR_INSTANCE,
     {"the provider to bring up its instance", kReadControllerLog, kReadInfrastructure}},
    {v1::WAITING_FOR_PROVIDER_ID,
     {"the provider to record the instance's ID", kReadControllerLog, kReadInfrastructure}},
    {v1::WAITING_FOR_PROVIDER_CHECK,
     {"an answer from the provider",
      {"Read the message of the condition InstanceExists, and check the credentials Secret that "
       "the providerSpec names."}}},
    {v1::WAITING_FOR_NODE,
     {"its host to join as a Node",
      {"To see how far it has come, add",
       "kubectl get nodes,certificatesigningrequests.certificates.k8s.io -o yaml"},
      {"If this lasts, read the host's boot and kubelet logs, and check that its Node gets the "
       "Machine's provider ID."}}},
    {v1::WAITING_FOR_IGNITION,
     {"its host to process the Ignition file and request a certificate",
      {"If this lasts, read the host's console, and check that it reaches the machine config "
       "server on port 22623."}}},
    {v1::WAITING_FOR_CSR_APPROVAL,
     {"approval of its kubelet's certificate request",
      {"If this lasts, read the approver's log",
       "kubectl logs -n openshift-cluster-machine-approver deployment/machine-approver -c "
       "machine-approver-controller"}}},
    {v1::WAITING_FOR_NODE_REGISTRATION,
     {"its kubelet, whose certificate is approved, to register the Node",
      {"If this lasts, read the kubelet's log on the host", "journalctl -u kubelet",
       v1::TARGET_CLUSTER_UNSPECIFIED}}},
    {v1::WAITING_FOR_NODE_LINK,
     {"its Node, which exists, to be written to status.nodeRef",
      {"If this lasts, read the controller's log",
       "kubectl logs -n openshift-machine-api deployment/machine-api-controllers -c "
       "nodelink-controller"}}},
    {v1::WAITING_FOR_UPDATE,
     {"the update to finish", {"If this lasts, read the message of the condition Updating."}}},
    {v1::WAITING_FOR_DELETE_REQUEST,
     {"someone to delete it",
      {"Mend the cause, then delete the Machine. If it has an owner, that creates a new one."}}},
    {v1::WAITING_FOR_PRE_DRAIN_HOOK, {"its pre-drain hooks", kAskHookOwner, kAskAnnotationOwner}},
    {v1::WAITING_FOR_DRAIN,
     {"its Node to be drained",
      kLookAtBudgets,
      {kLookAtBudgets.text, kLookAtBudgets.command, v1::TARGET_CLUSTER_WORKLOAD}}},
    {v1::WAITING_FOR_VOLUME_DETACH,
     {"its Node's volumes to detach",
      {"If this lasts, see what is still attached in the workload cluster",
       "kubectl get volumeattachments", v1::TARGET_CLUSTER_WORKLOAD}}},
    {v1::WAITING_FOR_PRE_TERMINATE_HOOK,
     {"its pre-terminate hooks", kAskHookOwner, kAskAnnotationOwner}},
    {v1::WAITING_FOR_INSTANCE_REMOVAL,
     {"the provider to delete its instance", kReadControllerLog, kReadInfrastructure}},
    {v1::WAITING_FOR_BOOTSTRAP_REMOVAL, {"its bootstrap config to be deleted", kReadBootstrap}},
    {v1::WAITING_FOR_NODE_REMOVAL,
     {"its Node to be deleted",
      {"If this lasts, check that the Node's API server is reachable and allows the deletion."}}},
    {v1::WAITING_FOR_FINALIZERS,
     {"its last finalizers to be removed",
      {"If this lasts, check the controllers that own the entries of metadata.finalizers."}}},
}};

constexpr bool RowsAreInOrder() {
  int expected = 0;
  return std::all_of(kRows.begin(), kRows.end(),
                     [&expected](const Row& row) { return row.step == expected++; });
}
static_assert(RowsAreInOrder());

}  // namespace

const StepText& TextOf(v1::WaitingFor step) { return kRows[step].text; }

}  // namespace kverdict::phase
