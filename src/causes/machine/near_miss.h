#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "causes/scene.h"

namespace kverdict::causes {

// Health checks whose selector would select an unwatched Machine but for one label.
class NearMisses {
 public:
  explicit NearMisses(const Scene& scene);

  // Adds `cause.selector-misses` to a sick Machine that nothing selects. False if no check is near.
  bool ExplainSick(const Machine& machine) const;

  // Adds it to the selected health checks that have no target. Call it after all Machines.
  void ExplainHealthChecks() const;

 private:
  // One entry of `matchLabels` or `matchExpressions`.
  struct Term {
    absl::string_view key;
    absl::string_view op;
    std::vector<absl::string_view> values;
  };
  struct Check {
    const kube::Object* object = nullptr;
    std::vector<Term> terms;
    bool has_targets = false;
  };
  // API group, namespace and cluster.
  using Place = std::tuple<absl::string_view, absl::string_view, absl::string_view>;

  static Place PlaceOf(const kube::Object& object);
  static std::vector<Term> TermsOf(const kube::Object& check);
  static const Term* OnlyUnmet(const Check& check, const kube::Object& machine);
  static std::string Contrast(const Term& term, const kube::Object& machine,
                              absl::string_view holder);
  absl::Span<const Check> ChecksNear(const kube::Object& machine) const;

  const Scene& scene_;
  absl::flat_hash_map<Place, std::vector<Check>> checks_;
};

}  // namespace kverdict::causes
