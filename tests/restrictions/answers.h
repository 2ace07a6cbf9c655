#pragma once

#include <cstdint>
#include <string>

#include "gtest/gtest.h"
#include "kverdict/restrictions.h"
#include "restrictions/invariants.h"
#include "restrictions/requests.h"

// Decides a request that is written in text format, and checks the invariants on the way.
namespace kverdict::restrictions {

using Response = v1::ExplainRestrictionsResponse;

inline Response Explain(const std::string& text) {
  const v1::ExplainRestrictionsRequest request = MakeRequest(text);
  Response response;
  EXPECT_EQ(ExplainRestrictions(request, response), absl::OkStatus()) << text;
  EXPECT_EQ(Violation(request, response), "") << text;
  return response;
}

// The effective values of "app", then each rule with "=" and its threshold, then "due" and the
// seconds until the next eligible time.
inline std::string Answer(const std::string& text) {
  const Response response = Explain(text);
  const auto shown = [](const std::string& value) { return value.empty() ? "-" : value; };
  std::string answer;
  for (const v1::ContainerSizing& container : response.containers()) {
    if (container.name() != "app") continue;
    const v1::ResourceValues& values = container.effective();
    answer = absl::StrCat(shown(values.cpu_request()), "/", shown(values.cpu_limit()), " ",
                          shown(values.memory_request()), "/", shown(values.memory_limit()));
  }
  for (const v1::Restriction& entry : response.restrictions()) {
    absl::StrAppend(&answer, " ", entry.rule(), entry.threshold().empty() ? "" : "=",
                    entry.threshold());
  }
  if (response.has_next_eligible_time()) {
    absl::StrAppend(&answer, " due ", response.next_eligible_time().seconds() - kNow);
  }
  return answer;
}

}  // namespace kverdict::restrictions
