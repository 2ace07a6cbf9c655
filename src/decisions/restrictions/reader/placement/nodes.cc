#include "decisions/restrictions/reader/placement/nodes.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <tuple>

#include "decisions/restrictions/reader/fields.h"
#include "objects/field.h"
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

const absl::StatusOr<NodeSet>& NodeSizes::For(const Scheduling& scheduling) {
  if (const auto known = found_.find(scheduling.key); known != found_.end()) return known->second;
  // Many distinct constraints must not each keep a long list.
  constexpr size_t kMaxSizesKept = size_t{1} << 20;
  if (sizes_found_ > kMaxSizesKept) {
    found_.clear();
    sizes_found_ = 0;
  }
  const auto& sizes = found_.emplace(scheduling.key, Find(scheduling)).first->second;
  if (sizes.ok()) sizes_found_ += sizes->size();
  return sizes;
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
  absl::flat_hash_set<const Ranks*> seen;
  for (const Toleration& toleration : tolerations) {
    const Candidates tolerated = first_taints_.Find(toleration.taint);
    for (const Ranks* ranks : tolerated.lists) {
      if (seen.insert(ranks).second) candidates.Add(*ranks);
    }
  }
  return candidates;
}

// Of the Nodes with one amount of cpu only the first eligible one can matter, and only if it has
// more memory than every eligible Node before it. So most Nodes are skipped unseen.
void NodeSizes::AppendExtremes(const Ranks& ranks, absl::FunctionRef<bool(const Node&)> eligible,
                               Ranks& extremes) const {
  int64_t most_memory = std::numeric_limits<int64_t>::min();
  for (auto rank = ranks.begin(); rank != ranks.end() && !Interrupted();) {
    const Node& node = nodes_[*rank];
    if (node.memory > most_memory) {
      if (!eligible(node)) {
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

// Goes through whichever lists hold the fewest Nodes. Those of the affinity are each tried once,
// and only against the terms that led to them.
NodeSizes::Ranks NodeSizes::ExtremesOfEachList(const Scheduling& scheduling) const {
  std::vector<const Scheduling::Term*> all_terms;
  absl::flat_hash_map<const Ranks*, std::vector<const Scheduling::Term*>> terms_by_list;
  size_t by_affinity = 0;
  if (scheduling.affinity) {
    all_terms.reserve(scheduling.affinity->size());
    for (const Scheduling::Term& term : *scheduling.affinity) {
      all_terms.push_back(&term);
      const Candidates candidates = ByLabels(term);
      for (const Ranks* ranks : candidates.lists) {
        if (!terms_by_list.contains(ranks)) by_affinity += ranks->size();
        terms_by_list[ranks].push_back(&term);
      }
    }
  }
  Ranks extremes;
  const auto search = [&](const Ranks& ranks, AnyTerm& terms) {
    const auto eligible = [&](const Node& node) {
      return scheduling.Admits(*node.object, node.taints) &&
             (!scheduling.affinity || terms.Matches(*node.object));
    };
    AppendExtremes(ranks, eligible, extremes);
  };
  const Candidates by_selector = ByLabels(scheduling.node_selector);
  const Candidates by_taints = ByTaints(scheduling.tolerations);
  const Candidates& fewest = by_taints.size < by_selector.size ? by_taints : by_selector;
  if (scheduling.affinity && by_affinity <= fewest.size) {
    for (auto& [ranks, own] : terms_by_list) {
      AnyTerm terms(std::move(own));
      search(*ranks, terms);
    }
  } else {
    AnyTerm terms(std::move(all_terms));
    for (const Ranks* ranks : fewest.lists) search(*ranks, terms);
  }
  return extremes;
}

absl::StatusOr<NodeSet> NodeSizes::Find(const Scheduling& scheduling) const {
  Ranks extremes = ExtremesOfEachList(scheduling);
  std::ranges::sort(extremes);
  std::vector<NodeSet::Size> sizes;
  sizes.reserve(extremes.size());
  for (const uint32_t rank : extremes) {
    const Node& node = nodes_[rank];
    if (!node.status.ok()) return node.status;
    sizes.push_back({node.cpu * sign_, node.memory * sign_});
  }
  return NodeSet(absl::MakeSpan(sizes));
}

}  // namespace kverdict::kube::restrictions
