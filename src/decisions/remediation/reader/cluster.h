#pragma once

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "kverdict/v1/remediation.pb.h"
#include "objects/object.h"

namespace kverdict::kube::remediation {

// What a Cluster API Cluster means for its health checks.
struct Cluster {
  bool paused = false;  // Nothing else is read then.
  v1::RemediationCluster facts;
  absl::Status times;  // An unreadable time, which matters only to a startup timer.
};

absl::StatusOr<Cluster> ReadCluster(const Object& object);

}  // namespace kverdict::kube::remediation
