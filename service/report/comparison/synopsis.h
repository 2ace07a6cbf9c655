// A step of a comparison in a few clauses: gates, then repairs, then owners and drains.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "kverdict/v1/service.pb.h"
#include "report/comparison/model.h"

namespace kverdict::report {

// The results must outlive it.
class Synopsis {
 public:
  explicit Synopsis(bool hypothetical) : hypothetical_(hypothetical) {}

  // A result is null on the side that lacks the subject.
  void Add(const Change& change, const v1::DecisionResult* before, const v1::DecisionResult* after);

  std::vector<std::string> Clauses() const;

 private:
  // Names, each with its namespace.
  using Names = std::set<std::pair<absl::string_view, absl::string_view>>;

  void AddGate(const v1::DecisionResult& before, const v1::DecisionResult& after);
  void AddMachines(const v1::DecisionResult& before, const v1::DecisionResult& after);
  std::string Machines(const Names& names, absl::string_view state) const;

  bool hypothetical_;
  std::vector<std::string> gates_;
  Names suspects_;
  std::map<absl::string_view, Names> repairs_;  // By their words.
  Names spared_;
  std::map<size_t, Names> consequences_;  // By their place in the table of consequences.
  std::map<Presence, long long> counts_;
  long long unanswered_ = 0;
};

}  // namespace kverdict::report
