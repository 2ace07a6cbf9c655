#pragma once

#include "absl/strings/string_view.h"
#include "kverdict/v1/phase.pb.h"

namespace kverdict::phase {

struct StepRemedy {
  absl::string_view text = "";
  absl::string_view command = "";
  v1::TargetCluster cluster = v1::TARGET_CLUSTER_OWN;
};

// How a lifecycle step is put to people.
struct StepText {
  absl::string_view awaited;  // Completes "It is waiting for". Empty if there is nothing to name.
  StepRemedy remedy;
  StepRemedy cluster_api_remedy = {};  // Empty where `remedy` serves both dialects.
};

const StepText& TextOf(v1::WaitingFor step);

}  // namespace kverdict::phase
