#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "causes/drain/facts.h"
#include "objects/doubt/doubts.h"
#include "objects/object.h"
#include "objects/selector.h"

namespace kverdict::causes::drain {

// The PodDisruptionBudgets of one namespace, each matched with its Pods once.
class Budgets {
 public:
  Budgets(kube::Objects budgets, kube::Objects pods, const kube::Doubts& doubts);
  Budgets(const Budgets&) = delete;
  Budgets& operator=(const Budgets&) = delete;

  Cover CoverOf(const kube::Object& pod);

  // Its Pods, on any Node, that are not ready or are being deleted.
  kube::Objects UnhealthyUnder(const Budget& budget);

 private:
  struct Entry {
    Budget budget;
    std::optional<kube::Selector> selector;  // Without one it covers nothing.
    std::optional<Gap> unreadable;
    std::optional<std::vector<const kube::Object*>> unhealthy;
  };

  void Read(const kube::Object& object, const kube::Doubts& doubts);
  void Match();
  bool HasMaskedLabel(const kube::Object& pod) const;

  kube::Objects pods_;
  std::deque<Entry> entries_;
  absl::flat_hash_map<const Budget*, Entry*> entry_of_;
  absl::flat_hash_map<const kube::Object*, Cover> covers_;
  absl::flat_hash_set<absl::string_view> selected_keys_;
  std::optional<Gap> unreadable_selector_;  // That budget may cover any Pod.
  std::deque<Gap> masked_pods_;
  std::optional<kube::LabelIndex> unhealthy_pods_;
};

}  // namespace kverdict::causes::drain
