#pragma once

#include <set>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "decisions/descriptor.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::cli {

// The conditions of --fail-on and --fail-on-severity.
class FailOn {
 public:
  absl::Status AddRules(const std::string& pattern);
  absl::Status SetSeverity(absl::string_view name);

  // Which flag is met, and by which rules. Empty if none is.
  std::string Reason(const v1::DecideObjectsResponse& response) const;
  std::string Reason(absl::FunctionRef<void(decisions::FiredRule)> for_each_rule) const;

 private:
  std::set<absl::string_view> ids_;
  v1::Severity severity_ = v1::SEVERITY_UNSPECIFIED;
};

}  // namespace kverdict::cli
