#pragma once

#include "absl/strings/string_view.h"
#include "kverdict/v1/phase.pb.h"

namespace kverdict::phase {

// How a lifecycle step is put to people.
struct StepText {
  absl::string_view awaited;  // Completes "It is waiting for". Empty if there is nothing to name.
  absl::string_view remedy;
  absl::string_view cluster_api_remedy = "";  // Empty where `remedy` serves both dialects.
};

const StepText& TextOf(v1::WaitingFor step);

}  // namespace kverdict::phase
