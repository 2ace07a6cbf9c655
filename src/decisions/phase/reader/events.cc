#include "decisions/phase/reader/events.h"

#include "objects/field.h"

namespace kverdict::kube::phase {

HealthCheckDeletions::HealthCheckDeletions(const Index& index) {
  for (const Object* event : index.All(kCoreEvents.kind)) Add(*event, "involvedObject");
  for (const Object* event : index.All(kNewerEvents.kind)) Add(*event, "regarding");
}

bool HealthCheckDeletions::Include(const Object& machine) const {
  const auto found =
      uids_.find(std::make_pair(NamespaceOrDefault(machine.namespace_name), machine.name));
  if (found == uids_.end()) return false;
  return machine.uid.empty() || found->second.contains("") || found->second.contains(machine.uid);
}

void HealthCheckDeletions::Add(const Object& event, absl::string_view reference_key) {
  if (event.json["reason"].text() != "MachineDeleted") return;
  Reading reading(event);
  const Field reference = reading.root()[reference_key];
  const absl::string_view namespace_name = reference["namespace"].String();
  const absl::string_view name = reference["name"].String();
  const absl::string_view uid = reference["uid"].String();
  if (reference["kind"].String() != "Machine" || !reading.ok()) return;
  if (name.empty() || IsMasked(name) || IsMasked(namespace_name)) return;
  uids_[{NamespaceOrDefault(namespace_name), name}].insert(uid);
}

}  // namespace kverdict::kube::phase
