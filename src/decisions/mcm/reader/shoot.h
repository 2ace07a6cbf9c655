#pragma once

#include "absl/strings/string_view.h"
#include "kverdict/v1/mcm.pb.h"
#include "objects/field.h"

namespace kverdict::kube::mcm {

inline constexpr absl::string_view kShootApiVersion = "core.gardener.cloud/v1beta1";

// What ReadShoot reads, whether of a plain Shoot or of a Cluster's copy.
inline constexpr absl::string_view kShootFields = R"(
    metadata{name,namespace,deletionTimestamp,
             annotations{confirmation.gardener.cloud/force-deletion}},
    spec{hibernation{enabled},provider{workers{controlPlane{}}},
         credentialsBindingName,secretBindingName,seedName},
    status{hibernated,technicalID,lastOperation{type,state},
           seedName,liveMigration{},constraints{type,status}})";

// Fills in the facts that the Shoot itself holds. `cluster_name` is that of the Cluster which
// embeds it, or empty.
void ReadShoot(const Field& shoot, absl::string_view cluster_name,
               v1::ComputeMcmReplicasRequest& request);

}  // namespace kverdict::kube::mcm
