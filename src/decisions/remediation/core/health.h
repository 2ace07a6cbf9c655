#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "kverdict/v1/remediation.pb.h"
#include "values/health_check/policy.h"
#include "values/rule.h"

namespace kverdict::remediation {

// What the machines of one health check are judged against.
struct Context {
  const Policy& policy;
  const v1::RemediationCluster& cluster;
  absl::Time now;

  const Dialect& dialect() const { return *policy.dialect; }

  // False until the control plane is up; every machine then counts as not joined.
  bool NodesReadable() const {
    return !dialect().has_clusters || cluster.control_plane_initialized();
  }

  bool Skips(const v1::RemediationMachine& machine) const {
    return dialect().has_machine_annotations && machine.skip();
  }

  // Whether the Cluster is not ready for this machine's checks, so that none of its timers runs.
  bool Suspends(const v1::RemediationMachine& machine) const {
    if (!dialect().has_clusters) return false;
    return !cluster.infrastructure_ready() || (!NodesReadable() && !machine.control_plane());
  }
};

// The row of the health table that matches a machine.
struct Diagnosis {
  v1::MachineHealth health;
  const Rule* rule;
  absl::string_view reason;
  std::string message;
};

struct Judgement {
  Diagnosis diagnosis;
  // These two are left unset for an unhealthy machine.
  std::optional<absl::Duration> next_check = std::nullopt;
  bool start_unknown = false;
};

Judgement JudgeMachine(const Context& context, const v1::RemediationMachine& machine);

}  // namespace kverdict::remediation
