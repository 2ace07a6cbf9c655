#pragma once

#include <cstdint>
#include <map>

#include "absl/strings/string_view.h"
#include "decisions/restrictions/core/amounts.h"
#include "kverdict/v1/restrictions.pb.h"

// Resources other than cpu and memory, such as GPUs and ephemeral storage. No patch changes them,
// but they decide where and whether a new pod runs. They are counted in whole units.
namespace kverdict::restrictions {

struct RequestAndLimit {
  Amount request;
  Amount limit;
};

// What the container states. A lone limit is the request too; what is no quantity is unset.
RequestAndLimit OtherResource(const v1::WorkloadContainer& container, absl::string_view name);

// The pod's totals of each such resource that a container states.
std::map<absl::string_view, RequestAndLimit> OtherResourceTotals(
    const v1::ExplainRestrictionsRequest& request);

}  // namespace kverdict::restrictions
