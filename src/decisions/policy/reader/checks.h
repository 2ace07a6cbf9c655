#pragma once

#include <memory>
#include <string>

#include "decisions/policy/reader/manifest.h"

namespace kverdict::kube::policy {

using SharedSettings = std::shared_ptr<const core::Settings>;

// Adds a MachineHealthCheck. The draft must know its topologies.
void ReadHealthCheck(const Object& object, Draft& draft);

// The check that a Cluster or a ClusterClass defines at `path`.
SharedSettings ReadDefinition(const Object& owner, const Json& definition, const std::string& path);

// Why the object's version is not read. Empty if it is.
std::string VersionProblem(const Object& object);

// Settings that end a review with this message.
SharedSettings Invalid(std::string message);
SharedSettings Unreadable(std::string message);

}  // namespace kverdict::kube::policy
