#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "causes/drain/facts.h"
#include "objects/doubt/doubts.h"
#include "objects/field.h"
#include "objects/object.h"

namespace kverdict::causes::drain {

// An object whose labels are asked about. The dump may lack it.
struct Labelled {
  const kube::Kind* kind = nullptr;
  absl::string_view name;
  const kube::Object* object = nullptr;
};

// Whether selectors match, where the dump may not tell.
struct Match {
  bool possible = true;
  const Labelled* turns_on = nullptr;  // If possible but not certain: whose labels are unknown.
};

// A MachineDrainRule. Unlike kube::Selector, its selectors can answer "unknown".
class DrainRule {
 public:
  DrainRule(const kube::Object& object, const kube::Doubts& doubts);

  Match MatchMachine(const Labelled& machine, const Labelled& cluster) const;
  Match MatchPod(const Labelled& pod, const Labelled& its_namespace) const;

  // For a Pod that it matches. One with unreadable selectors matches all, with an unknown
  // treatment.
  const Treatment& treatment() const { return treatment_; }

 private:
  struct Term {
    absl::string_view key;
    absl::flat_hash_set<absl::string_view> values;  // Empty: any.
    bool wanted = true;                             // That the label has one of them.
  };
  using Terms = std::vector<Term>;
  struct Entry {
    Terms own;
    Terms outer;  // On the Cluster or the Namespace.
  };

  Terms ReadTerms(const kube::Field& selector);
  std::vector<Entry> ReadEntries(const kube::Field& list, absl::string_view outer_key);
  static Match MatchTerms(const Terms& terms, const Labelled& labelled);
  static Match MatchAny(const std::vector<Entry>& entries, const Labelled& own,
                        const Labelled& outer);

  std::vector<Entry> machines_;
  std::vector<Entry> pods_;
  bool masked_ = false;
  Treatment treatment_;
};

// The rules that may apply to one Machine. The arguments must outlive it.
class MachineRules {
 public:
  // `rules` are in the order of their names.
  MachineRules(const std::vector<DrainRule>& rules, const Labelled& machine,
               const Labelled& cluster);

  Treatment For(const Labelled& pod, const Labelled& its_namespace) const;

 private:
  struct Applying {
    const DrainRule* rule;
    Match match;
  };
  std::vector<Applying> applying_;
};

}  // namespace kverdict::causes::drain
