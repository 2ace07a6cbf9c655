#pragma once

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/reader/placement/requirement.h"
#include "kverdict/v1/restrictions.pb.h"
#include "objects/field.h"
#include "objects/index.h"

namespace kverdict::kube::restrictions {

// What a ResourceQuota's scopes ask about a pod.
struct PodScope {
  static PodScope Read(const Field& pod_spec);

  bool terminating = false;  // It has an `activeDeadlineSeconds`.
  bool cross_namespace_affinity = false;
  absl::string_view priority_class;
};

// The LimitRanges and ResourceQuotas of a dump. Those of a namespace are read once.
class Admission {
 public:
  explicit Admission(const Index& index) : index_(index) {}

  // Adds the items of the namespace's LimitRanges, and the entries of its quotas that count `pod`.
  absl::Status AddTo(absl::string_view namespace_name, const PodScope& pod,
                     v1::ExplainRestrictionsRequest& request);

  // Takes an answer's `quota_claim` from those same entries, for later requests to see.
  void Claim(absl::string_view namespace_name, const PodScope& pod, const v1::ResourceValues& claim,
             const std::string& claimant);

 private:
  struct Quota {
    bool Counts(const PodScope& pod) const;

    std::vector<Requirement> scopes;  // Each has the scope's name as its key.
    absl::Status status;              // Fails only the workloads that the quota counts.
    std::vector<v1::QuotaEntry> entries;
    std::vector<v1::OtherQuotaEntry> other_entries;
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

// Takes a subject's own claim back out of the request that is made for it a second time.
void WithdrawClaim(const v1::ResourceValues& claim, const std::string& claimant,
                   v1::ExplainRestrictionsRequest& request);

}  // namespace kverdict::kube::restrictions
