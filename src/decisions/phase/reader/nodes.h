#pragma once

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "kverdict/v1/phase.pb.h"
#include "objects/index.h"
#include "objects/kinds.h"
#include "objects/reader.h"

namespace kverdict::kube::phase {

inline constexpr KindUse kNodes = {kNode,
                                   "spec{providerID,taints{key}},status{addresses{type,address}}"};

// A dump's Nodes, by what ties one to an OpenShift Machine. A field of the wrong type is passed
// over; its Node still exists.
class Nodes {
 public:
  explicit Nodes(const Index& index);

  // Both are unspecified if the dump has no Node, or if a mask may hide the match.
  v1::NodePresence Named(absl::string_view name) const;
  v1::NodePresence OfInstance(absl::string_view provider_id, absl::string_view internal_ip) const;

  bool IsTaintedByAutoscaler(absl::string_view name) const { return tainted_.contains(name); }

 private:
  // The values that the Nodes have in one field.
  class Values {
   public:
    void Add(absl::string_view value);
    v1::NodePresence Find(absl::string_view value) const;

   private:
    absl::flat_hash_set<absl::string_view> clear_;
    bool some_masked_ = false;
  };

  bool none_;
  Values names_;
  Values provider_ids_;
  Values internal_ips_;
  absl::flat_hash_set<absl::string_view> tainted_;
};

}  // namespace kverdict::kube::phase
