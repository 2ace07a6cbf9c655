// Each decision's answer as a row of its table.
#pragma once

#include <cstdint>

#include "cli/output/table.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::cli {

// In the order of the rows.
enum class Concern : uint8_t {
  kNoAnswer,
  kProblem,
  kRemark,  // Nothing is wrong, but a finding is worth reading.
  kNone,
};

struct RatedRow {
  Concern concern = Concern::kNone;
  Row row;
};

// The headings of the decision's table, without rows.
Table EmptyTable(v1::Decision decision);

// The row but for its name. Without `verbose`, a row of no concern has no findings under it.
RatedRow ToRow(const v1::DecisionResult& result, bool verbose);

}  // namespace kverdict::cli
