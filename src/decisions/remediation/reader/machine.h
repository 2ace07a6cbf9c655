#pragma once

#include <cstddef>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "decisions/remediation/core/health.h"
#include "decisions/remediation/reader/dialects/dialect.h"
#include "kverdict/v1/remediation.pb.h"
#include "objects/object.h"
#include "values/health_check/checks.h"

// Reads Machines and Nodes into typed facts. A time is read only if a timer starts from it, so that
// an unreadable one elsewhere does no harm.
namespace kverdict::kube::remediation {

// Fills in all but the external request and what the Node has to tell: `node_state` is NOT_JOINED.
absl::StatusOr<NodeReference> ReadMachine(const Object& object, const core::Context& context,
                                          v1::RemediationMachine& machine);

bool HasStartupTimer(const core::Context& context, const v1::RemediationMachine& machine,
                     const NodeReference& node);

// Reads Nodes' conditions for all the health checks of a dump. A long list is walked only once.
class NodeConditions {
 public:
  // Appends those of the Node's conditions that start a timer.
  absl::Status Read(const Object& node, const core::Checks& checks, core::Conditions& conditions);

 private:
  struct Positions {
    absl::flat_hash_map<absl::string_view, size_t> first_of_type;
    absl::Status readable;
  };

  const Positions& PositionsIn(const Object& node);

  absl::flat_hash_map<const Object*, Positions> positions_;
};

// Whether a Cluster API Machine has the condition NodeReady, which mirrors its Node's Ready.
bool MirrorsNode(const Object& machine);

// As NodeConditions::Read, from that mirror.
absl::Status ReadMirroredNodeCondition(const Object& machine, const core::Checks& checks,
                                       core::Conditions& conditions);

}  // namespace kverdict::kube::remediation
