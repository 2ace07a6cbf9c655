#pragma once

#include <optional>

#include "absl/time/time.h"
#include "causes/drain/facts.h"
#include "causes/drain/judge.h"
#include "causes/drain/workload.h"
#include "causes/scene.h"

namespace kverdict::causes::drain {

// Why a Machine's drain is looked at.
struct Occasion {
  enum class When : uint8_t { kIfDeleted, kAfterHooks, kUnderWay };
  When when = When::kUnderWay;
  std::optional<absl::Time> deleted_at = {};
  std::optional<absl::Duration> patience = {};  // The caller's, for a deletion.
};

// Appends the verdict to the Machine's findings, those that need a person first.
void AddFindings(const Machine& machine, const Occasion& occasion, const Facts& facts,
                 const Verdict& verdict, Workload& workload);

}  // namespace kverdict::causes::drain
