// Right-sizing patches as the files of a kustomize component.
#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "kverdict/objects.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::report {

inline constexpr char kKustomization[] = "kustomization.yaml";

// The text of each file, by a name that is one harmless step of a path. `objects` are those that
// were decided on. Empty if no result is about a workload.
using PatchFiles = std::map<std::string, std::string>;
absl::StatusOr<PatchFiles> RenderPatchFiles(const v1::DecideObjectsResponse& response,
                                            const ObjectSet& objects);

}  // namespace kverdict::report
