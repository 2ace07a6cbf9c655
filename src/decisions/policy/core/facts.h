// What the review knows of a set of manifests. The views point into them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "decisions/policy/core/unknowns.h"
#include "values/health_check/dialect.h"
#include "values/health_check/policy.h"
#include "values/int_or_percent.h"

namespace kverdict::policy {

// Where a check looks for machines.
struct Scope {
  const remediation::Dialect* dialect = &remediation::kClusterApi;
  absl::string_view namespace_name;
  absl::string_view cluster;  // Empty in a dialect without Clusters.

  absl::string_view noun() const { return dialect->has_clusters ? "cluster" : "namespace"; }
  bool operator<(const Scope& other) const {
    return std::tie(dialect->id, namespace_name, cluster) <
           std::tie(other.dialect->id, other.namespace_name, other.cluster);
  }
};

struct Label {
  absl::string_view value = kUnknownValue;
  bool certain = true;  // Otherwise a machine may lack it.
};

using Labels = std::map<absl::string_view, Label>;

struct Size {
  int32_t smallest = 0;
  int32_t largest = 0;
};

// Machines that are made from one template.
struct Pool {
  size_t subject = 0;  // The object that defines it.
  std::string name;
  Scope scope;
  Labels labels;           // Of its machines.
  bool any_label = false;  // They may have others too.
  Labels own_labels;       // Of its object, which do not reach its machines.
  std::optional<Size> size;
  std::optional<IntOrPercent> surge;  // Nothing if it has none, or that is unknown.
  bool control_plane = false;
  bool kubeadm = false;
  bool needs_check = true;  // Not if it is foreign, or its check is turned off or unknown.
  bool of_class = false;    // It only stands for the pools that a ClusterClass would make.
};

struct Requirement {
  enum class Operator : uint8_t { kIn, kNotIn, kExists, kDoesNotExist, kUnknown };

  absl::string_view key;
  Operator op = Operator::kUnknown;
  std::vector<absl::string_view> values = {};
  bool from_match_labels = false;
};

// An entry of a check's lists of what is unhealthy.
struct Condition {
  std::string path;
  bool of_machine = false;  // Otherwise of its Node.
  absl::string_view type;
  absl::string_view status;  // As written.
  bool status_is_boolean = false;
  std::optional<absl::Duration> timeout;
};

// What a health check says apart from its selector. What a placeholder hides is unset.
struct Settings {
  // Either of these ends the review.
  std::string invalid;
  std::string unreadable;

  std::string path;                  // Of them all.
  std::vector<std::string> unknown;  // The paths of placeholders.
  std::optional<remediation::Bounds> bounds;
  std::string bound;  // In words: "spec.maxUnhealthy is 40%".
  std::optional<absl::Duration> startup_timeout;
  std::string startup_path;
  std::vector<Condition> conditions;
  bool all_conditions_known = true;
  bool built_in = false;  // The strategy surely is the one that replaces a machine.

  bool stopped() const { return !invalid.empty() || !unreadable.empty(); }
};

struct Check {
  size_t subject = 0;
  std::string name;    // As other checks' findings call it.
  std::string prefix;  // Of its own findings, where its subject has several checks.
  Scope scope;
  std::shared_ptr<const Settings> settings;
  std::vector<Requirement> selector;
  std::optional<size_t> pool;  // The only one that a topology's or a class's check watches.
  bool settings_only = false;  // Its pools are judged elsewhere, or it has none.
  bool class_missing = false;
  bool replaces_conditions = false;  // It stands in for a class's check that has some.
};

struct Manifests {
  size_t subject_count = 0;
  std::vector<Pool> pools;
  std::vector<Check> checks;
  std::set<Scope> clusters;  // Those whose Cluster is given.
};

}  // namespace kverdict::policy
