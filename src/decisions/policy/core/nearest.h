#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "decisions/policy/core/facts.h"

namespace kverdict::policy {

// A sentence that says which of `candidates` the selector misses most narrowly, and how.
std::string DescribeNearest(const std::vector<Requirement>& selector,
                            const std::vector<Pool>& pools, const std::vector<size_t>& candidates);

}  // namespace kverdict::policy
