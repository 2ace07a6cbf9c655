#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "objects/object.h"
#include "values/health_check/dialect.h"

// Nodes live in the workload cluster, so a dump may hold none, or several clusters' under the same
// names. These classes tell which Node is a Machine's, in constant time however many share a name.
namespace kverdict::kube::remediation {

// The Nodes that a lookup is left with.
struct NodeMatch {
  const Object* node = nullptr;
  bool ambiguous = false;  // There are several.

  void Add(const NodeMatch& other);
};

// Every Node of a dump. It is for one thread, and `nodes` must outlive it.
class NodeDirectory {
 public:
  explicit NodeDirectory(Objects nodes);

  // Whether some Node's name is missing or masked, so that it could be any Machine's.
  bool has_anonymous_node() const { return has_anonymous_node_; }

 private:
  friend class ClusterNodes;
  using Text = absl::string_view;

  struct Namesakes {
    NodeMatch all;
    NodeMatch unannotated;
    absl::Status unreadable;      // Why it is unknown whose one of them is.
    bool cluster_masked = false;  // The same, when an anonymiser is the cause.
  };

  // Only a Machine without a Node, or of a dialect without Clusters, asks for these.
  struct Instances {
    void Add(const Object& node);

    // The provider ID is in lower case: Azure's kubelets and Machines differ in that.
    absl::flat_hash_map<std::pair<Text, std::string>, NodeMatch> by_name_provider;
    absl::flat_hash_map<std::string, const Object*> by_provider;
    // By the namespace and name of the Machine that their annotations give.
    absl::flat_hash_map<std::pair<Text, Text>, const Object*> by_machine;
  };

  void Add(const Object& node);
  const Instances& instances() const;

  Objects nodes_;
  // An empty namespace or provider ID stands for a Node that gives none.
  absl::flat_hash_map<Text, Namesakes> by_name_;
  absl::flat_hash_map<std::tuple<Text, Text, Text>, NodeMatch> by_name_cluster_namespace_;
  absl::flat_hash_map<std::pair<Text, Text>, NodeMatch> unannotated_by_name_provider_;
  absl::flat_hash_set<std::pair<Text, Text>> clusters_and_namespaces_;
  mutable std::optional<Instances> instances_;
  bool has_anonymous_node_ = false;
};

// The Nodes that belong to one cluster.
class ClusterNodes {
 public:
  enum class Outcome : uint8_t { kFound, kAbsent, kAmbiguous, kOtherInstance, kMasked };
  struct Lookup {
    Outcome outcome;
    const Object* node = nullptr;  // Only if found.
  };

  // `machines` are all of the cluster's, selected or not. `cluster_name` is read only in a
  // dialect that has Clusters.
  ClusterNodes(const NodeDirectory& directory, const ::kverdict::remediation::Dialect& dialect,
               absl::string_view cluster_name, absl::string_view namespace_name, Objects machines);

  bool empty() const { return !some_belongs_; }

  // Whether the dump can be taken to hold every Node of the cluster, given that the caller says so.
  bool CanBeComplete() const { return some_surely_belongs_ && !directory_.has_anonymous_node(); }

  // Whether nothing but its name ties the Node to the Machine, where Cluster API would have linked
  // them by their provider ID. A Node without a uid comes from no cluster, so not from a wrong one.
  bool MayBeNamesake(const Object& node, const Object& machine) const;

  // The Node of the Machine that has this reference and provider ID.
  absl::StatusOr<Lookup> Find(absl::string_view name, absl::string_view provider_id) const;

  // For a Machine that names no Node: one that has its provider ID, or else names it. Or null.
  const Object* UnlinkedNodeOf(const Object& machine) const;

 private:
  NodeMatch Annotated(absl::string_view name) const;
  NodeMatch Claimed(absl::string_view name, absl::string_view provider_id) const;

  const NodeDirectory& directory_;
  bool has_clusters_;  // Otherwise no annotation says whose a Node is.
  absl::string_view cluster_name_;
  absl::string_view namespace_name_;
  absl::flat_hash_map<absl::string_view, NodeMatch> claimed_;  // By the Machines, by name.
  bool some_belongs_ = false;
  bool some_surely_belongs_ = false;
};

}  // namespace kverdict::kube::remediation
