// An answer reduced to what two answers are compared by: no ages, and no patches.
#pragma once

#include <string>
#include <vector>

#include "decisions/descriptor.h"
#include "decisions/summary.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::report {

struct NamedValue {
  std::string name;
  std::string value;
};

// Messages quote ages and counts, so findings are told apart by `key` instead.
struct KeyedFinding {
  std::string key;
  decisions::Note note;
};

// It points into the response.
struct Digest {
  std::string key;  // The same for a subject in both responses, and unique in each.
  const decisions::Traits* decision = nullptr;
  const v1::DecisionResult* result = nullptr;
  std::vector<NamedValue> values = {};
  std::vector<KeyedFinding> findings = {};
};

// In the order of the results, less those of a decision that this release does not know.
std::vector<Digest> DigestsOf(const v1::DecideObjectsResponse& response);

// What follows "to be": "deleted". Empty for an action that starts no repair.
absl::string_view RepairWords(v1::RemediationAction action);

}  // namespace kverdict::report
