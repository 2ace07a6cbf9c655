#include "decisions/policy/core/matching.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "decisions/policy/core/labels.h"
#include "values/interruption.h"

namespace kverdict::policy {
namespace {

using Operator = Requirement::Operator;
using Positions = std::vector<size_t>;

Truth Not(Truth truth) {
  if (truth == Truth::kUnknown) return truth;
  return truth == Truth::kYes ? Truth::kNo : Truth::kYes;
}

// As Equal, but two values that nobody knows need not be the same.
Truth Same(absl::string_view a, absl::string_view b) {
  return a == kUnknownValue ? Truth::kUnknown : Equal(a, b);
}

Truth InScope(const Scope& pool, const Scope& check) {
  if (pool.dialect != check.dialect) return Truth::kNo;
  return std::min(Equal(pool.namespace_name, check.namespace_name),
                  Same(pool.cluster, check.cluster));
}

Truth MeetsAll(const Pool& pool, const std::vector<Requirement>& selector) {
  Truth all = Truth::kYes;
  for (const Requirement& requirement : selector) {
    all = std::min(all, Meets(pool, requirement));
    if (all == Truth::kNo || Interrupted(1 + requirement.values.size())) break;
  }
  return all;
}

// Pools, some of them perhaps twice.
struct Candidates {
  std::vector<const Positions*> lists;
  size_t count = 0;

  void Add(const Positions& list) {
    lists.push_back(&list);
    count += list.size();
  }
};

// The pools by one of their texts, such as a label's value.
class TextIndex {
 public:
  void Add(absl::string_view text, size_t pool) {
    by_text_[text].push_back(pool);
    by_placeholders_[PlaceholdersOf(text)].push_back(pool);
    ++count_;
  }

  // At least as many as Collect adds, without going through them.
  size_t Count(absl::string_view text) const {
    const auto same = by_text_.find(text);
    const auto alike = by_placeholders_.find(PlaceholdersOf(text));
    return count_ - (alike == by_placeholders_.end() ? 0 : alike->second.size()) +
           (same == by_text_.end() ? 0 : same->second.size());
  }

  // Those whose text is not surely another.
  void Collect(absl::string_view text, Candidates& candidates) const {
    if (const auto same = by_text_.find(text); same != by_text_.end()) candidates.Add(same->second);
    const std::string own = PlaceholdersOf(text);
    for (const auto& [placeholders, pools] : by_placeholders_) {
      if (placeholders != own) candidates.Add(pools);
    }
  }

 private:
  std::map<absl::string_view, Positions> by_text_;
  std::map<std::string, Positions> by_placeholders_;
  size_t count_ = 0;
};

class PoolIndex {
 public:
  explicit PoolIndex(const std::vector<Pool>& pools) {
    for (size_t i = 0; i < pools.size(); ++i) {
      const Pool& pool = pools[i];
      if (pool.of_class) continue;
      by_namespace_.Add(pool.scope.namespace_name, i);
      by_cluster_.Add(pool.scope.cluster, i);
      if (pool.any_label) with_any_label_.push_back(i);
      for (const auto& [key, label] : pool.labels) by_label_[key].Add(label.value, i);
    }
  }

  // All that the check may watch, and some others, each once.
  Positions Find(const Check& check) const {
    const size_t in_namespace = by_namespace_.Count(check.scope.namespace_name);
    const size_t in_cluster = by_cluster_.Count(check.scope.cluster);
    size_t fewest = std::min(in_namespace, in_cluster);
    const Requirement* narrowest = nullptr;
    for (const Requirement& requirement : check.selector) {
      const std::vector<absl::string_view> values = ValuesOf(requirement);
      if (values.empty()) continue;
      size_t count = with_any_label_.size();
      for (const absl::string_view value : values) count += IndexOf(requirement.key).Count(value);
      if (count >= fewest) continue;
      fewest = count;
      narrowest = &requirement;
    }

    Candidates candidates;
    if (narrowest != nullptr) {
      candidates.Add(with_any_label_);
      for (const absl::string_view value : ValuesOf(*narrowest)) {
        IndexOf(narrowest->key).Collect(value, candidates);
      }
    } else if (in_cluster < in_namespace) {
      by_cluster_.Collect(check.scope.cluster, candidates);
    } else {
      by_namespace_.Collect(check.scope.namespace_name, candidates);
    }
    Positions found;
    found.reserve(candidates.count);
    for (const Positions* list : candidates.lists) {
      found.insert(found.end(), list->begin(), list->end());
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

 private:
  // One of which a pool must have. None if the requirement does not narrow the search.
  static std::vector<absl::string_view> ValuesOf(const Requirement& requirement) {
    if (HasPlaceholder(requirement.key)) return {};
    if (requirement.op == Operator::kExists) return {kUnknownValue};
    return requirement.op == Operator::kIn ? requirement.values : std::vector<absl::string_view>();
  }

  const TextIndex& IndexOf(absl::string_view key) const {
    const auto found = by_label_.find(key);
    return found == by_label_.end() ? none_ : found->second;
  }

  TextIndex by_namespace_;
  TextIndex by_cluster_;
  std::map<absl::string_view, TextIndex> by_label_;
  TextIndex none_;
  Positions with_any_label_;
};

void Record(const Manifests& manifests, size_t check, size_t pool, Truth watches,
            Coverage& coverage) {
  if (watches == Truth::kNo) return;
  Watch& watch = coverage.of_check[check];
  coverage.may_be_watched[pool] = true;
  if (!manifests.pools[pool].control_plane) watch.may_watch_workers = true;
  if (watches == Truth::kYes && !manifests.checks[check].settings->stopped()) {
    watch.pools.push_back(pool);
    coverage.watchers[pool].push_back(check);
  } else {
    watch.may_watch_others = true;
    if (watch.perhaps == nullptr) watch.perhaps = &manifests.pools[pool];
  }
}

}  // namespace

Truth Meets(const Pool& pool, const Requirement& requirement) {
  if (requirement.op == Operator::kUnknown) return Truth::kUnknown;
  const auto found = pool.labels.find(requirement.key);
  Truth has = pool.any_label || HasPlaceholder(requirement.key) ? Truth::kUnknown : Truth::kNo;
  Truth listed = Truth::kUnknown;
  if (found != pool.labels.end()) {
    has = found->second.certain ? Truth::kYes : Truth::kUnknown;
    listed = Truth::kNo;
    for (const absl::string_view value : requirement.values) {
      listed = std::max(listed, Same(found->second.value, value));
    }
  }
  if (requirement.op == Operator::kExists) return has;
  if (requirement.op == Operator::kDoesNotExist) return Not(has);
  const Truth in = std::min(has, listed);
  return requirement.op == Operator::kIn ? in : Not(in);
}

Coverage Match(const Manifests& manifests) {
  const std::vector<Pool>& pools = manifests.pools;
  Coverage coverage;
  coverage.of_check.resize(manifests.checks.size());
  coverage.watchers.resize(pools.size());
  coverage.may_be_watched.resize(pools.size());
  std::set<Scope> with_control_plane;
  for (size_t i = 0; i < pools.size(); ++i) {
    if (pools[i].of_class || pools[i].scope.cluster == kUnknownValue) continue;
    coverage.pools_in[pools[i].scope].push_back(i);
    if (pools[i].control_plane) with_control_plane.insert(pools[i].scope);
  }

  const PoolIndex index(pools);
  std::set<Scope> with_stopped_check;
  for (size_t i = 0; i < manifests.checks.size() && !Interrupted(); ++i) {
    const Check& check = manifests.checks[i];
    if (check.pool) Record(manifests, i, *check.pool, Truth::kYes, coverage);
    if (check.pool || check.settings_only) continue;
    // Such checks have no selector, so one stands for all of its scope.
    if (check.settings->stopped() && !with_stopped_check.insert(check.scope).second) continue;
    for (const size_t pool : index.Find(check)) {
      if (Interrupted()) break;
      const Truth in_scope = InScope(pools[pool].scope, check.scope);
      if (in_scope == Truth::kNo) continue;
      Record(manifests, i, pool, std::min(in_scope, MeetsAll(pools[pool], check.selector)),
             coverage);
    }
    if (!with_control_plane.contains(check.scope) &&
        MeetsAll(AssumedControlPlane(check.scope), check.selector) != Truth::kNo) {
      coverage.of_check[i].may_watch_others = true;
    }
  }
  return coverage;
}

}  // namespace kverdict::policy
