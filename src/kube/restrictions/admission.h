#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "kube/index.h"
#include "kube/restrictions/requirement.h"
#include "kverdict/v1/restrictions.pb.h"

namespace kverdict::kube::restrictions {

// What a ResourceQuota's scopes ask about a pod.
struct PodScope {
  bool terminating = false;  // It has an `activeDeadlineSeconds`.
  absl::string_view priority_class;
};

// The LimitRanges and ResourceQuotas of a dump. Those of a namespace are read once.
class Admission {
 public:
  explicit Admission(const Index& index) : index_(index) {}

  // Adds the items of the namespace's LimitRanges, and the entries of its quotas that count `pod`.
  absl::Status AddTo(absl::string_view namespace_name, const PodScope& pod,
                     v1::ExplainRestrictionsRequest& request);

 private:
  struct Quota {
    std::vector<Requirement> scopes;  // Each has the scope's name as its key.
    absl::Status status;              // Fails only the workloads that the quota counts.
    std::vector<v1::QuotaEntry> entries;
  };
  struct Namespace {
    absl::Status status;
    std::vector<v1::LimitRangeItem> limit_ranges;
    std::vector<Quota> quotas;
  };

  Namespace ReadNamespace(absl::string_view name) const;

  const Index& index_;
  absl::flat_hash_map<absl::string_view, Namespace> namespaces_;
};

}  // namespace kverdict::kube::restrictions
