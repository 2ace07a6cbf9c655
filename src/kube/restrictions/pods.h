#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "kube/field.h"
#include "kube/index.h"
#include "kube/restrictions/draft.h"
#include "kube/restrictions/usage.h"
#include "kube/selector.h"

namespace kverdict::kube::restrictions {

// Which Pods are a workload's.
struct PodQuery {
  // `workload` is the root of an object in that namespace.
  static PodQuery Read(absl::string_view namespace_name, const Field& workload,
                       v1::WorkloadKind kind);

  absl::string_view namespace_name;
  Selector selector;  // If it is empty, no Pod is.
  std::string key;    // Equal for equal queries.
};

// The Pods and PodMetrics of a dump. Each distinct query is answered once.
class Pods {
 public:
  explicit Pods(const Index& index) : index_(index) {}

  // The newest Pod that is neither finished nor being deleted. Null if there is none.
  absl::StatusOr<const Object*> Sample(const PodQuery& query);

  // Adds the usage that the Pods' PodMetrics show, once the draft has its containers and HPAs.
  absl::Status AddUsage(const PodQuery& query, Draft& draft);

 private:
  std::vector<const Object*> Select(const Kind& kind, const PodQuery& query);
  absl::StatusOr<const Object*> FindSample(const PodQuery& query);
  std::vector<const Object*> FindMetrics(const PodQuery& query);

  const Index& index_;
  // By kind and namespace.
  absl::node_hash_map<std::pair<absl::string_view, absl::string_view>, LabelIndex> labels_;
  absl::flat_hash_map<std::string, absl::StatusOr<const Object*>> samples_;
  absl::flat_hash_map<std::string, absl::StatusOr<Usage>> usage_;
};

}  // namespace kverdict::kube::restrictions
