// A typed request for one of the four decisions: it is refused with its field, or the answer keeps
// that decision's invariants.

#include <string>

#include "absl/strings/match.h"
#include "fuzz/require.h"
#include "kverdict/error.h"
#include "kverdict/mcm.h"
#include "kverdict/phase.h"
#include "kverdict/remediation.h"
#include "kverdict/restrictions.h"
#include "kverdict/v1/service.pb.h"
#include "mcm/invariants.h"
#include "phase/invariants.h"
#include "remediation/invariants.h"
#include "restrictions/invariants.h"

namespace kverdict::fuzz {
namespace {

template <typename Request, typename Response>
void Check(const Request& request, absl::Status (*decide)(const Request&, Response&),
           std::string (*violation)(const Request&, const Response&)) {
  Response response;
  if (const absl::Status status = decide(request, response); !status.ok()) {
    const v1::Error error = ToError(status);
    Require(error.code() == 9 || (error.code() == 3 && !error.field().empty() &&
                                  absl::StartsWith(error.message(), error.field())),
            error.message());
    Require(v1::Error().ParseFromString(error.SerializeAsString()), "an error is valid UTF-8");
    return;
  }
  const std::string broken = violation(request, response);
  Require(broken.empty(), broken);
  Require(Response().ParseFromString(response.SerializeAsString()), "an answer is valid UTF-8");
}

void Check(const v1::DecisionRequest& item) {
  if (item.has_remediation()) {
    Check(item.remediation(), EvaluateRemediation, test::RemediationViolation);
  }
  if (item.has_mcm_replicas()) Check(item.mcm_replicas(), ComputeMcmReplicas, mcm::Violation);
  if (item.has_machine_phase()) Check(item.machine_phase(), DeriveMachinePhase, phase::Violation);
  if (item.has_restrictions()) {
    Check(item.restrictions(), ExplainRestrictions, restrictions::Violation);
  }
}

}  // namespace
}  // namespace kverdict::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kverdict::v1::DecisionRequest item;
  if (!item.ParseFromArray(data, static_cast<int>(size))) return -1;  // Not worth keeping.
  kverdict::fuzz::Check(item);
  return 0;
}
