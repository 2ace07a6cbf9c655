#include "live/drain_objects.h"

#include <array>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/drain/kinds.h"
#include "library/internals.h"
#include "objects/field.h"
#include "objects/selector.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

namespace drain = causes::drain;
using kube::Json;
using kube::Object;

// A namespace and a label selector.
using PodQuery = std::pair<std::string, std::string>;

std::string ExpressionText(const Json& expression) {
  const absl::string_view key = expression["key"].text();
  const absl::string_view operation = expression["operator"].text();
  if (operation == "Exists") return std::string(key);
  if (operation == "DoesNotExist") return absl::StrCat("!", key);
  const std::string values = absl::StrJoin(
      expression["values"].children(), ",",
      [](std::string* out, const Json& value) { absl::StrAppend(out, value.text()); });
  return absl::StrCat(key, operation == "In" ? " in (" : " notin (", values, ")");
}

// As kubectl takes it.
std::string SelectorText(const Json& selector) {
  const absl::Span<const Json> labels = selector["matchLabels"].children();
  const absl::Span<const Json> expressions = selector["matchExpressions"].children();
  std::vector<std::string> terms;
  terms.reserve(labels.size() + expressions.size());
  for (const Json& label : labels) terms.push_back(absl::StrCat(label.key(), "=", label.text()));
  for (const Json& expression : expressions) terms.push_back(ExpressionText(expression));
  return absl::StrJoin(terms, ",");
}

// One for each budget that covers one of the Pods.
std::set<PodQuery> BudgetQueries(const ObjectSet& objects) {
  const kube::Index index = ObjectSetInternals::IndexOf(objects);
  std::set<PodQuery> queries;
  for (const Object* budget : index.All(drain::kBudget)) {
    kube::Reading reading(*budget);
    const kube::Field written = reading.root()["spec"]["selector"];
    const kube::Selector selector = kube::Selector::Read(written);
    const auto covers = [&selector](const Object* pod) { return selector.Matches(*pod); };
    if (written.present() && reading.ok() &&
        absl::c_any_of(index.In(drain::kPod, budget->namespace_name), covers)) {
      queries.emplace(budget->namespace_name, SelectorText(written.json()));
    }
  }
  return queries;
}

// A list of Pods that fails leaves a doubt, and the next would only fail as slowly.
absl::Status ListPodsAndWhatHoldsThem(const Drains& drains, Lister& lister, ObjectSet& objects) {
  for (const std::string& node : drains.nodes) {
    const absl::StatusOr<bool> had =
        lister.List(drain::kPod, "", objects, {.fields = absl::StrCat("spec.nodeName=", node)});
    if (!had.value_or(false)) return had.status();
  }
  if (objects.KindCounts().empty()) return absl::OkStatus();
  for (const kube::Kind& kind : {drain::kBudget, drain::kDaemonSet, drain::kNamespace}) {
    KVERDICT_RETURN_IF_ERROR(lister.List(kind, "", objects).status());
  }
  for (const PodQuery& query : BudgetQueries(objects)) {
    const absl::StatusOr<bool> had =
        lister.List(drain::kPod, query.first, objects, {.labels = query.second});
    if (!had.value_or(false)) return had.status();
  }
  return absl::OkStatus();
}

}  // namespace

bool IsBesideNodes(const kube::Kind& kind) {
  constexpr std::array kKinds = {drain::kPod,       drain::kBudget, drain::kDaemonSet,
                                 drain::kNamespace, drain::kVolume, drain::kAttachment};
  return absl::c_any_of(kKinds, [&kind](const kube::Kind& each) {
    return each.group == kind.group && each.name == kind.name;
  });
}

absl::StatusOr<ObjectSet> ListDrainObjects(const Drains& drains, Lister& lister) {
  ObjectSet objects;
  KVERDICT_RETURN_IF_ERROR(ListPodsAndWhatHoldsThem(drains, lister, objects));
  if (!drains.volumes) return objects;
  for (const kube::Kind& kind : {drain::kVolume, drain::kAttachment}) {
    KVERDICT_RETURN_IF_ERROR(lister.List(kind, "", objects).status());
  }
  return objects;
}

}  // namespace kverdict::cli
