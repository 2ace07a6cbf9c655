#include "kube/restrictions/nodes.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <tuple>

#include "kube/field.h"
#include "kube/restrictions/fields.h"
#include "values/interruption.h"

namespace kverdict::kube::restrictions {

using Operator = Requirement::Operator;

void NodeSizes::Candidates::Add(const Ranks& ranks) {
  lists.push_back(&ranks);
  size += ranks.size();
}

void NodeSizes::Candidates::Add(const Candidates& more) {
  for (const Ranks* ranks : more.lists) Add(*ranks);
}

void NodeSizes::Lookup::Add(absl::string_view key, absl::string_view value, uint32_t rank) {
  by_key_[key].push_back(rank);
  by_value_[{key, value}].push_back(rank);
}

NodeSizes::Candidates NodeSizes::Lookup::Find(const Requirement& requirement) const {
  Candidates candidates;
  if (requirement.op != Operator::kIn) {
    const auto found = by_key_.find(requirement.key);
    if (found != by_key_.end()) candidates.Add(found->second);
    return candidates;
  }
  for (const absl::string_view value : requirement.values) {
    const auto found = by_value_.find(std::make_pair(requirement.key, value));
    if (found != by_value_.end()) candidates.Add(found->second);
  }
  return candidates;
}

NodeSizes::NodeSizes(Objects nodes, Extreme extreme) : sign_(static_cast<int64_t>(extreme)) {
  // A malformed Node outranks all others, so that every search for which it is eligible finds it.
  constexpr int64_t kFirst = std::numeric_limits<int64_t>::max();
  for (const Object* object : nodes) {
    Reading reading(*object);
    reading.root()["metadata"]["labels"].IsObject();
    std::vector<Taint> taints = ReadBlockingTaints(reading.root());
    const Field allocatable = reading.root()["status"]["allocatable"];
    const std::optional<int64_t> cpu = ReadCount(allocatable["cpu"], Scale::kMilli);
    const std::optional<int64_t> memory = ReadCount(allocatable["memory"], Scale::kOne);
    if (!reading.ok()) {
      nodes_.push_back({object, reading.status(), std::move(taints), kFirst, kFirst});
    } else if (cpu && memory) {
      nodes_.push_back({object, {}, std::move(taints), *cpu * sign_, *memory * sign_});
    }
  }
  std::stable_sort(nodes_.begin(), nodes_.end(), [](const Node& a, const Node& b) {
    return std::tie(a.cpu, a.memory) > std::tie(b.cpu, b.memory);
  });

  for (uint32_t rank = 0; rank < nodes_.size(); ++rank) {
    const Node& node = nodes_[rank];
    all_.push_back(rank);
    labels_.Add(kNodeNameKey, node.object->name, rank);
    for (const Json& label : node.object->json["metadata"]["labels"].children()) {
      labels_.Add(label.key(), label.text(), rank);
    }
    if (node.taints.empty()) {
      untainted_.push_back(rank);
    } else {
      first_taints_.Add(node.taints.front().key, node.taints.front().value, rank);
    }
  }
}

absl::Status NodeSizes::AddTo(const Scheduling& scheduling,
                              v1::ExplainRestrictionsRequest& request) {
  const auto [known, added] = found_.try_emplace(scheduling.key);
  auto& sizes = known->second;
  if (added) sizes = Find(scheduling);
  if (sizes.ok()) request.mutable_nodes()->Add(sizes->begin(), sizes->end());
  return sizes.status();
}

NodeSizes::Candidates NodeSizes::ByLabels(const Scheduling::Term& term) const {
  Candidates fewest;
  fewest.Add(all_);
  for (const Requirement& requirement : term) {
    if (requirement.Matches(std::nullopt)) continue;
    Candidates candidates = labels_.Find(requirement);
    if (candidates.size < fewest.size) fewest = std::move(candidates);
  }
  return fewest;
}

NodeSizes::Candidates NodeSizes::ByTaints(const std::vector<Toleration>& tolerations) const {
  Candidates candidates;
  const bool any_taint = std::ranges::any_of(tolerations, &Toleration::ToleratesEveryKey);
  candidates.Add(any_taint ? all_ : untainted_);
  for (const Toleration& toleration : tolerations) {
    candidates.Add(first_taints_.Find(toleration.taint));
  }
  return candidates;
}

NodeSizes::Candidates NodeSizes::Fewest(const Scheduling& scheduling) const {
  std::vector<Candidates> choices = {ByLabels(scheduling.node_selector),
                                     ByTaints(scheduling.tolerations)};
  if (scheduling.affinity) {
    Candidates& by_affinity = choices.emplace_back();
    for (const Scheduling::Term& term : *scheduling.affinity) by_affinity.Add(ByLabels(term));
  }
  return std::move(*std::ranges::min_element(choices, {}, &Candidates::size));
}

// Of the Nodes with one amount of cpu only the first eligible one can matter, and only if it has
// more memory than every eligible Node before it. So most Nodes are skipped unseen.
void NodeSizes::AppendExtremes(const Ranks& ranks, const Scheduling& scheduling,
                               Ranks& extremes) const {
  int64_t most_memory = std::numeric_limits<int64_t>::min();
  for (auto rank = ranks.begin(); rank != ranks.end() && !Interrupted();) {
    const Node& node = nodes_[*rank];
    if (node.memory > most_memory) {
      if (!scheduling.Admits(*node.object, node.taints)) {
        ++rank;
        continue;
      }
      extremes.push_back(*rank);
      most_memory = node.memory;
    }
    rank = std::partition_point(rank, ranks.end(),
                                [&](uint32_t other) { return nodes_[other].cpu == node.cpu; });
  }
}

absl::StatusOr<std::vector<v1::CpuAndMemory>> NodeSizes::Find(const Scheduling& scheduling) const {
  Ranks of_each_list;
  for (const Ranks* ranks : Fewest(scheduling).lists) {
    AppendExtremes(*ranks, scheduling, of_each_list);
  }
  std::ranges::sort(of_each_list);
  Ranks extremes;
  AppendExtremes(of_each_list, scheduling, extremes);

  std::vector<v1::CpuAndMemory> sizes;
  for (const uint32_t rank : extremes) {
    const Node& node = nodes_[rank];
    if (!node.status.ok()) return node.status;
    v1::CpuAndMemory& size = sizes.emplace_back();
    size.set_cpu(QuantityText(node.cpu * sign_, Scale::kMilli));
    size.set_memory(QuantityText(node.memory * sign_, Scale::kOne));
  }
  return sizes;
}

}  // namespace kverdict::kube::restrictions
