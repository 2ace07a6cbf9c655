#include "causes/machine/near_miss.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "values/text.h"

namespace kverdict::causes {
namespace {

namespace rule = rules::cause;
using kube::Json;
using kube::Object;

// They keep the cost linear. Real selectors and clusters are far below them.
constexpr size_t kMaxChecks = 16;
constexpr size_t kMaxTerms = 16;
constexpr size_t kMaxValues = 16;
constexpr size_t kMaxRelated = 5;

// OpenShift ships a health check for these, which rightly selects nothing in most clusters.
constexpr absl::string_view kSpotLabel = "machine.openshift.io/interruptible-instance";

// A selector that differs in one of these is most likely meant for other Machines.
constexpr auto kRoleLabels = std::to_array<absl::string_view>(
    {"cluster.x-k8s.io/control-plane", "machine.openshift.io/cluster-api-machine-role",
     "machine.openshift.io/cluster-api-machine-type"});
constexpr auto kPoolLabels = std::to_array<absl::string_view>(
    {"cluster.x-k8s.io/deployment-name", "cluster.x-k8s.io/set-name", "cluster.x-k8s.io/pool-name",
     "topology.cluster.x-k8s.io/deployment-name", "machine.openshift.io/cluster-api-machineset"});

const Json* LabelOf(const Object& machine, absl::string_view key) {
  return machine.json["metadata"]["labels"].Find(key);
}

}  // namespace

NearMisses::NearMisses(const Scene& scene) : scene_(scene) {
  absl::flat_hash_set<const Object*> with_targets;
  for (const Machine& machine : scene.machines()) {
    for (const Watch& watch : scene.WatchesOf(*machine.object)) {
      with_targets.insert(watch.health_check);
    }
  }
  // One that selects nothing is the likelier to be mistaken, so those come first.
  for (const bool has_targets : {false, true}) {
    for (const kube::Kind& machines : kMachineKinds) {
      for (const Object* check : scene.index().All({machines.group, "MachineHealthCheck"})) {
        if (with_targets.contains(check) != has_targets) continue;
        std::vector<Check>& near = checks_[PlaceOf(*check)];
        if (near.size() < kMaxChecks) near.push_back({check, TermsOf(*check), has_targets});
      }
    }
  }
}

NearMisses::Place NearMisses::PlaceOf(const Object& object) {
  const bool named = object.group == kClusterApiMachine.group;
  return {object.group, kube::NamespaceOrDefault(object.namespace_name),
          named ? TextOf(object.json["spec"]["clusterName"]) : absl::string_view()};
}

// None for a selector that is too long.
std::vector<NearMisses::Term> NearMisses::TermsOf(const Object& check) {
  const Json& selector = check.json["spec"]["selector"];
  const absl::Span<const Json> labels = selector["matchLabels"].children();
  const absl::Span<const Json> expressions = selector["matchExpressions"].children();
  if (labels.size() + expressions.size() > kMaxTerms) return {};
  std::vector<Term> terms;
  terms.reserve(labels.size() + expressions.size() + 1);
  for (const Json& label : labels) terms.push_back({label.key(), "In", {label.text()}});
  for (const Json& expression : expressions) {
    const absl::Span<const Json> values = expression["values"].children();
    if (values.size() > kMaxValues) return {};
    terms.push_back({TextOf(expression["key"]), TextOf(expression["operator"]), {}});
    for (const Json& value : values) terms.back().values.push_back(value.text());
  }
  constexpr absl::string_view kClusterLabel = "cluster.x-k8s.io/cluster-name";
  if (check.group == kClusterApiMachine.group &&
      selector["matchLabels"].Find(kClusterLabel) == nullptr) {
    terms.push_back({kClusterLabel, "In", {TextOf(check.json["spec"]["clusterName"])}});
  }
  return terms;
}

const NearMisses::Term* NearMisses::OnlyUnmet(const Check& check, const Object& machine) {
  const Term* unmet = nullptr;
  for (const Term& term : check.terms) {
    const Json* label = LabelOf(machine, term.key);
    if (label != nullptr && kube::IsMasked(label->text())) return nullptr;
    const bool holds = label != nullptr && (term.op == "Exists" || term.op == "DoesNotExist" ||
                                            absl::c_linear_search(term.values, label->text()));
    if (holds == (term.op == "In" || term.op == "Exists")) continue;
    if (unmet != nullptr) return nullptr;
    unmet = &term;
  }
  // To rule a label out is to mean it.
  if (unmet == nullptr || unmet->key == kSpotLabel ||
      (unmet->op != "In" && unmet->op != "Exists")) {
    return nullptr;
  }
  return check.has_targets && absl::c_linear_search(kRoleLabels, unmet->key) ? nullptr : unmet;
}

std::string NearMisses::Contrast(const Term& term, const Object& machine,
                                 absl::string_view holder) {
  const Json* label = LabelOf(machine, term.key);
  const std::string wanted = absl::StrJoin(
      term.values, " or ",
      [](std::string* out, absl::string_view value) { absl::StrAppend(out, Quoted(value)); });
  return absl::StrCat(
      "it wants ", Echo(term.key), wanted.empty() ? "" : "=", wanted, ", and ", holder,
      label == nullptr ? " lacks that label" : absl::StrCat(" has ", Quoted(label->text())));
}

absl::Span<const NearMisses::Check> NearMisses::ChecksNear(const Object& machine) const {
  const auto found = checks_.find(PlaceOf(machine));
  if (found == checks_.end() || !scene_.WatchesOf(machine).empty() ||
      !scene_.KnowsAllWatchesOf(machine)) {
    return {};
  }
  return found->second;
}

bool NearMisses::ExplainSick(const Machine& machine) const {
  for (const Check& check : ChecksNear(*machine.object)) {
    const Term* term = OnlyUnmet(check, *machine.object);
    if (term == nullptr) continue;
    v1::Finding& finding = AddFinding(
        machine.findings(), rule::kSelectorMisses,
        absl::StrCat("No health check in the input selects it. ", KindAndName(*check.object),
                     " misses it by one label: ", Contrast(*term, *machine.object, "the Machine"),
                     "."));
    kube::Relate(finding, *check.object);
    Suggest(finding, MakeCommand(KubectlOn("edit", *check.object)));
    return true;
  }
  return false;
}

void NearMisses::ExplainHealthChecks() const {
  struct Missed {
    const Term* term = nullptr;
    std::vector<const Object*> machines;
  };
  absl::flat_hash_map<const Object*, Missed> by_check;
  for (const Machine& machine : scene_.machines()) {
    for (const Check& check : ChecksNear(*machine.object)) {
      const Term* term = check.has_targets ? nullptr : OnlyUnmet(check, *machine.object);
      if (term == nullptr) continue;
      Missed& missed = by_check[check.object];
      if (missed.term == nullptr) missed.term = term;
      if (missed.term == term) missed.machines.push_back(machine.object);
    }
  }
  for (const Selected& subject : scene_.selected()) {
    const auto found = by_check.find(subject.object);
    if (found == by_check.end() || !subject.result->has_remediation() ||
        subject.result->remediation().paused()) {
      continue;
    }
    const Missed& missed = found->second;
    std::vector<absl::string_view> names;
    names.reserve(missed.machines.size());
    for (const Object* machine : missed.machines) names.push_back(machine->name);
    v1::Finding& finding = AddFinding(
        *subject.result->mutable_remediation()->mutable_findings(), rule::kSelectorMisses,
        absl::StrCat("The selector misses ", NameSome(names), " by one label: ",
                     Contrast(*missed.term, *missed.machines.front(), Echo(names.front())), "."));
    // Its own pool may just be scaled to zero.
    if (absl::c_linear_search(kRoleLabels, missed.term->key) ||
        absl::c_linear_search(kPoolLabels, missed.term->key)) {
      finding.set_severity(v1::SEVERITY_NOTE);
    }
    for (const Object* machine : absl::MakeConstSpan(missed.machines).subspan(0, kMaxRelated)) {
      kube::Relate(finding, *machine);
    }
    Suggest(finding, MakeCommand(KubectlOn("edit", *subject.object)));
  }
}

}  // namespace kverdict::causes
