#include "decisions/phase/reader/openshift.h"

#include <array>
#include <string>
#include <vector>

#include "objects/string_fields.h"
#include "values/errors.h"
#include "values/time.h"

namespace kverdict::kube::phase {
namespace {

constexpr absl::string_view kApiVersion = "machine.openshift.io/v1beta1";

constexpr std::array<Choice<bool>, 3> kPausedByAuthority = {{
    {"MachineAPI", false},
    {"ClusterAPI", true},
    {"Migrating", true},
}};

constexpr std::array<Choice<v1::InstanceState>, 3> kInstanceByStatus = {{
    {"True", v1::INSTANCE_STATE_EXISTS},
    {"False", v1::INSTANCE_STATE_ABSENT},
    {"Unknown", v1::INSTANCE_STATE_CHECK_FAILED},
}};

struct Addresses {
  bool any = false;
  std::vector<absl::string_view> internal_ips;
  std::vector<absl::string_view> internal_dns_names;
};

Addresses ReadAddresses(const Field& list) {
  Addresses addresses;
  for (const Field& entry : list.Items()) {
    addresses.any = true;
    const absl::string_view type = entry["type"].String();
    const absl::string_view address = entry["address"].String();
    if (type == "InternalIP") addresses.internal_ips.push_back(address);
    if (type == "InternalDNS") addresses.internal_dns_names.push_back(address);
  }
  return addresses;
}

bool IsPaused(const Field& spec, const Field& status) {
  const Field actual = status["authoritativeAPI"];
  const bool wished = OptionalChoice(spec["authoritativeAPI"], kPausedByAuthority);
  return actual.String().empty() ? wished : RequiredChoice(actual, kPausedByAuthority);
}

v1::InstanceState ReadInstance(const Field& conditions, bool provisioned) {
  const Field condition = conditions.ItemWith("type", "InstanceExists");
  if (!condition.present()) return v1::INSTANCE_STATE_UNSPECIFIED;
  const v1::InstanceState instance = RequiredChoice(condition["status"], kInstanceByStatus);
  const bool lost = condition["reason"].String() == "InstanceMissing";
  // With another reason, the condition dates from before the instance was created.
  const bool stale = instance == v1::INSTANCE_STATE_ABSENT && provisioned && !lost;
  return stale ? v1::INSTANCE_STATE_UNSPECIFIED : instance;
}

void ReadHooks(const Field& hooks, google::protobuf::RepeatedPtrField<std::string>& names) {
  for (const Field& hook : hooks.Items()) {
    const Field name = hook["name"];
    if (name.String().empty()) name.Fail("is missing; every hook needs a name");
    names.Add(std::string(name.String()));
  }
}

bool IsFinalizerRemoved(const Field& list) {
  const std::vector<Field> finalizers = list.Items();
  bool held = false;
  for (const Field& finalizer : finalizers) {
    held |= finalizer.String() == "machine.machine.openshift.io";
  }
  // With no finalizers at all, the list was more likely cut from the dump.
  return !finalizers.empty() && !held;
}

void ReadMetadata(const Field& metadata, Request& request) {
  const Field labels = metadata["labels"];
  request.set_instance_type(std::string(labels["machine.openshift.io/instance-type"].String()));
  request.set_region(std::string(labels["machine.openshift.io/region"].String()));
  request.set_zone(std::string(labels["machine.openshift.io/zone"].String()));

  const Field annotations = metadata["annotations"];
  request.set_skip_drain(HasString(annotations["machine.openshift.io/exclude-node-draining"]));
  for (const absl::string_view key :
       {"machine.openshift.io/delete-machine", "machine.openshift.io/cluster-api-delete-machine"}) {
    const Field mark = annotations[key];
    if (HasString(mark) && request.delete_annotation().empty()) {
      request.set_delete_annotation(std::string(mark.String()));
    }
  }
  request.mutable_openshift()->set_finalizer_removed(IsFinalizerRemoved(metadata["finalizers"]));
}

bool IsSpecIncomplete(const Field& machine) {
  const bool has_provider_spec = machine["spec"]["providerSpec"]["value"].IsObject();
  const Field cluster = machine["metadata"]["labels"]["machine.openshift.io/cluster-api-cluster"];
  return cluster.String().empty() || !has_provider_spec;
}

// Returns the addresses, by which the Machine's companions are found.
Addresses ReadOwnFacts(const Field& machine, Request& request) {
  v1::OpenShiftPhaseFacts& facts = *request.mutable_openshift();
  ReadCommonFacts(machine, request);
  ReadMetadata(machine["metadata"], request);
  facts.set_spec_incomplete(IsSpecIncomplete(machine));

  const Field spec = machine["spec"];
  ReadHooks(spec["lifecycleHooks"]["preDrain"], *request.mutable_pre_drain_hooks());
  ReadHooks(spec["lifecycleHooks"]["preTerminate"], *request.mutable_pre_terminate_hooks());

  const Field status = machine["status"];
  request.set_paused(IsPaused(spec, status));
  request.set_error_reason(std::string(status["errorReason"].String()));
  request.set_error_message(std::string(status["errorMessage"].String()));
  request.set_drained(IsConditionTrue(status["conditions"], "Drained"));

  Addresses addresses = ReadAddresses(status["addresses"]);
  facts.set_has_address(addresses.any);
  facts.set_has_internal_dns(!addresses.internal_dns_names.empty());
  facts.set_instance(
      ReadInstance(status["conditions"], addresses.any || !request.provider_id().empty()));
  return addresses;
}

}  // namespace

absl::Status OpenShiftReader::Read(const Object& machine, Request& request) {
  Reading reading(machine);
  RequireApiVersion(reading, "apiVersion", machine.api_version, {kApiVersion});
  const Addresses addresses = ReadOwnFacts(reading.root(), request);
  KVERDICT_RETURN_IF_ERROR(reading.status());

  v1::OpenShiftPhaseFacts& facts = *request.mutable_openshift();
  if (request.node_name().empty()) {
    const absl::string_view ip = addresses.internal_ips.empty() ? "" : addresses.internal_ips[0];
    facts.set_node(Indexed(nodes_).OfInstance(request.provider_id(), ip));
    facts.set_csr(
        Indexed(csrs_).StateFor(addresses.internal_dns_names, ToTime(request.create_time())));
  } else {
    facts.set_node(Indexed(nodes_).Named(request.node_name()));
  }
  if (ToTime(request.delete_time())) request.set_deletion_cause(DeletionCauseOf(machine, request));
  return absl::OkStatus();
}

v1::DeletionCause OpenShiftReader::DeletionCauseOf(const Object& machine, const Request& request) {
  if (Indexed(deletions_).Include(machine)) return v1::DELETION_CAUSE_HEALTH_CHECK;
  if (Indexed(nodes_).IsTaintedByAutoscaler(request.node_name())) {
    return v1::DELETION_CAUSE_AUTOSCALER;
  }
  return v1::DELETION_CAUSE_UNSPECIFIED;
}

}  // namespace kverdict::kube::phase
