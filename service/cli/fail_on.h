#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::cli {

// The rules named with --fail-on.
class FailOn {
 public:
  absl::Status Add(const std::string& pattern);

  // Those that decided anything, or are among the findings, restrictions or warnings. Sorted.
  std::vector<absl::string_view> Fired(const v1::DecideObjectsResponse& response) const;

 private:
  std::set<absl::string_view> ids_;
};

}  // namespace kverdict::cli
