#include "decisions/phase/reader/nodes.h"

namespace kverdict::kube::phase {

Nodes::Nodes(const Index& index) : none_(index.All(kNodes.kind).empty()) {
  for (const Object* node : index.All(kNodes.kind)) {
    names_.Add(node->name);
    provider_ids_.Add(node->json["spec"]["providerID"].text());
    for (const Json& address : node->json["status"]["addresses"].children()) {
      if (address["type"].text() == "InternalIP") internal_ips_.Add(address["address"].text());
    }
    if (node->name.empty() || IsMasked(node->name)) continue;
    for (const Json& taint : node->json["spec"]["taints"].children()) {
      if (taint["key"].text() == "ToBeDeletedByClusterAutoscaler") tainted_.insert(node->name);
    }
  }
}

v1::NodePresence Nodes::Named(absl::string_view name) const {
  return none_ ? v1::NODE_PRESENCE_UNSPECIFIED : names_.Find(name);
}

v1::NodePresence Nodes::OfInstance(absl::string_view provider_id,
                                   absl::string_view internal_ip) const {
  if (none_) return v1::NODE_PRESENCE_UNSPECIFIED;
  const v1::NodePresence by_id = provider_ids_.Find(provider_id);
  const v1::NodePresence by_ip = internal_ips_.Find(internal_ip);
  if (by_id == v1::NODE_PRESENCE_PRESENT || by_ip == v1::NODE_PRESENCE_PRESENT) {
    return v1::NODE_PRESENCE_PRESENT;
  }
  return by_id == by_ip ? by_id : v1::NODE_PRESENCE_UNSPECIFIED;
}

void Nodes::Values::Add(absl::string_view value) {
  if (IsMasked(value)) {
    some_masked_ = true;
  } else if (!value.empty()) {
    clear_.insert(value);
  }
}

v1::NodePresence Nodes::Values::Find(absl::string_view value) const {
  if (clear_.contains(value)) return v1::NODE_PRESENCE_PRESENT;
  return some_masked_ || IsMasked(value) ? v1::NODE_PRESENCE_UNSPECIFIED : v1::NODE_PRESENCE_ABSENT;
}

}  // namespace kverdict::kube::phase
