#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/string_view.h"
#include "causes/drain/budgets.h"
#include "causes/drain/drain_rules.h"
#include "causes/drain/facts.h"
#include "objects/doubt/doubts.h"
#include "objects/index.h"
#include "values/health_check/dialect.h"

namespace kverdict::causes::drain {

// The Pods, budgets and volumes of the cluster in which Nodes run, arranged by Node.
class Workload {
 public:
  Workload(const kube::Index& index, const kube::Doubts& doubts);

  bool HasPodsOn(absl::string_view node) const { return pods_by_node_.contains(node); }

  // Both fill in their part of `facts`, whose Node is known. OpenShift has no `rules`.
  void ReadPods(const remediation::MachineBehaviours& behaviours, const MachineRules* rules,
                Facts& facts);
  void ReadVolumes(Facts& facts);

  kube::Objects UnhealthyUnder(const Budget& budget);

 private:
  using ByNode = absl::flat_hash_map<absl::string_view, std::vector<const kube::Object*>>;

  // A Gap if the Node of one of the objects is not known.
  std::optional<Gap> Arrange(const kube::Kind& kind, ByNode& by_node) const;
  Budgets& BudgetsIn(absl::string_view namespace_name);
  Pod ReadPod(kube::Reading& reading, const remediation::MachineBehaviours& behaviours,
              const MachineRules* rules);
  void ReadController(const kube::Field& owners, bool checks_version, Pod& pod) const;
  void ReadRefusals(const kube::Object* its_namespace, Pod& pod);

  const kube::Index& index_;
  const kube::Doubts& doubts_;
  ByNode pods_by_node_;
  std::optional<Gap> pods_gap_;
  std::optional<Gap> misplaced_budget_;
  absl::node_hash_map<absl::string_view, Budgets> budgets_;
  ByNode attachments_by_node_;
  std::optional<Gap> attachments_gap_;
  absl::flat_hash_map<std::string, const kube::Object*> volumes_by_listed_name_;
};

}  // namespace kverdict::causes::drain
