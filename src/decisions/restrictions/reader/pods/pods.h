#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/core/pods/running_pod.h"
#include "decisions/restrictions/reader/draft.h"
#include "decisions/restrictions/reader/pods/usage.h"
#include "decisions/restrictions/reader/subjects.h"
#include "objects/field.h"
#include "objects/index.h"
#include "objects/selector.h"

namespace kverdict::kube::restrictions {

// Which Pods a workload selects.
struct PodQuery {
  // `workload` is the root of an object in that namespace.
  static PodQuery Read(absl::string_view namespace_name, const Field& workload,
                       v1::WorkloadKind kind);

  absl::string_view namespace_name;
  Selector selector;  // If it is empty, no Pod is.
  std::string key;    // Equal for equal queries.
};

// What a workload's Pods and their PodMetrics show.
struct OwnPods {
  // Adds usage and OOM kills, once the draft has its recommendation and HPAs. Malformed PodMetrics
  // are an error only if a rule could need them.
  absl::Status AddTo(Draft& draft) const;

  const Object* sample = nullptr;  // The newest Pod that is neither finished nor being deleted.
  std::vector<::kverdict::restrictions::RunningPod> live;  // All such Pods, by name.
  absl::StatusOr<Usage> usage;
  absl::flat_hash_map<absl::string_view, v1::WorkloadContainer::OomKill> latest_kills;
};

// The Pods and PodMetrics of a dump. Each distinct query is answered once.
class Pods {
 public:
  explicit Pods(const Index& index) : index_(index) {}

  // Of the selected Pods, those that the subject controls or, if there are none, those that nothing
  // controls. The result lives as long as this.
  const absl::StatusOr<OwnPods>& Of(const Subject& subject, const PodQuery& query);

 private:
  // A workload's kind and name.
  using Owner = std::pair<absl::string_view, absl::string_view>;

  struct Selection {
    // Sorted by name. Those that nothing controls have the empty owner.
    absl::flat_hash_map<Owner, std::vector<const Object*>> pods;
    std::vector<const Object*> metrics_without_pod;
    absl::node_hash_map<Owner, absl::StatusOr<OwnPods>> read;
  };

  std::vector<const Object*> Select(const Kind& kind, const PodQuery& query);
  Selection& SelectionOf(const PodQuery& query);
  void AddByOwner(const Object& pod, Selection& selection) const;
  absl::StatusOr<OwnPods> Read(Objects pods, std::vector<const Object*> metrics) const;

  const Index& index_;
  // By kind and namespace.
  absl::node_hash_map<std::pair<absl::string_view, absl::string_view>, LabelIndex> labels_;
  absl::node_hash_map<std::string, Selection> selections_;
};

}  // namespace kverdict::kube::restrictions
