#pragma once

#include "kverdict/v1/restrictions.pb.h"

namespace kverdict::restrictions {

// Sets `totals` anew from the containers and the sorted restrictions of the answer to `request`.
void WriteTotals(const v1::ExplainRestrictionsRequest& request,
                 v1::ExplainRestrictionsResponse& response);

struct Evaluation;

// The same for a response that `run` has just written, without reading its amounts back.
void WriteTotals(const Evaluation& run, v1::ExplainRestrictionsResponse& response);

}  // namespace kverdict::restrictions
