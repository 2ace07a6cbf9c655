// Invariants shared by the decisions in which one rule decides and others only remark.
#pragma once

#include <algorithm>
#include <set>
#include <string>

#include "absl/strings/string_view.h"
#include "kverdict/v1/common.pb.h"

namespace kverdict::test {

template <typename Response>
bool Fired(const Response& response, absl::string_view rule) {
  return std::any_of(response.findings().begin(), response.findings().end(),
                     [rule](const v1::Finding& finding) { return finding.rule() == rule; });
}

// Describes what is wrong with the way `response` explains itself. Empty if nothing is.
template <typename Request, typename Response>
std::string ExplanationViolation(const Request& request, const Response& response) {
  if (response.findings().empty() || response.findings(0).rule() != response.decided_by()) {
    return "the first finding is not the deciding rule";
  }
  std::set<std::string> seen;
  for (const v1::Finding& finding : response.findings()) {
    if (!seen.insert(finding.rule()).second) return finding.rule() + " is reported twice";
    if (finding.message().empty()) return finding.rule() + " has no message";
    if (finding.remedy().empty()) return finding.rule() + " has no remedy";
  }
  if (response.evaluate_time().seconds() != request.now().seconds() ||
      response.evaluate_time().nanos() != request.now().nanos()) {
    return "evaluate_time is not the request's now";
  }
  return "";
}

}  // namespace kverdict::test
