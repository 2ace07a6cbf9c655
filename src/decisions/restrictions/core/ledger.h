#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "kverdict/v1/restrictions.pb.h"
#include "values/rule.h"

namespace kverdict::restrictions {

// The end of a delay that nobody can foresee. Being the latest time, it outlasts every other delay.
inline constexpr absl::Time kUnknownTime = absl::InfiniteFuture();

// One firing of a rule.
struct Entry {
  const Rule& rule;
  v1::RestrictionEffect effect = v1::RESTRICTION_EFFECT_KEEP_CURRENT;
  absl::string_view container = {};
  v1::Resource resource = v1::RESOURCE_UNSPECIFIED;
  std::string threshold = {};
  absl::string_view origin = {};
  absl::Time until = kUnknownTime;
  std::string message = {};
  absl::string_view remedy = {};              // Empty: the catalogue's.
  std::optional<v1::Severity> severity = {};  // Unset: likewise.
};

// Collects the rules that fire, straight into a response.
class Ledger {
 public:
  explicit Ledger(v1::ExplainRestrictionsResponse& response)
      : entries_(*response.mutable_restrictions()) {}

  // The remedy gains the time to wait for and the object to look at, where the entry has them.
  void Add(Entry entry);

  // Sorts the entries, and keeps the first firing for each rule, container, resource and origin.
  void Close();

 private:
  google::protobuf::RepeatedPtrField<v1::Restriction>& entries_;
};

}  // namespace kverdict::restrictions
