// Sums of CPU and memory requests, and how they read.
#pragma once

#include <cstdint>
#include <string>

#include "kverdict/v1/service.pb.h"
#include "values/quantity.h"

namespace kverdict {

// Puts `held_back` in the order that its field describes.
void SortHeldBack(v1::RequestTotals& totals);

// Sets `namespace_totals` and `totals` anew from the results.
void SumUpTotals(v1::DecideObjectsResponse& response);

// A quantity for people. It is exact if that takes at most four digits, and else rounded to about
// as many: `729Mi` for 764046746, `16.5Gi`, or `123.5` cores.
std::string ReadableQuantity(int64_t count, Scale scale);

// "1600m CPU and 724Mi of memory", without a part that is 0.
std::string ReadableSum(const v1::RequestSum& sum);

// "savings of 1600m CPU; increases of 64Mi of memory", likewise.
std::string ReadableHold(const v1::RequestTotals::HeldBack& held);

}  // namespace kverdict
