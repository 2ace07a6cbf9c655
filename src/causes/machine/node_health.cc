#include "causes/machine/node_health.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "values/text.h"

namespace kverdict::causes {
namespace {

namespace rule = rules::cause;
using kube::Object;

// Other types are the node problem detector's or a vendor's, and may be good when False.
Condition TroubleOn(const Object& node) {
  const Condition ready = ConditionOf(node, "Ready");
  if (ready.is_false() || ready.status == "Unknown") return ready;
  for (const kube::Json& entry : FirstEntries(node.json["status"]["conditions"])) {
    if (TextOf(entry["status"]) != "True") continue;
    if (Condition condition = ReadCondition(entry); IsBad(condition)) return condition;
  }
  return {};
}

Condition MirroredTrouble(const Object& machine) {
  for (const absl::string_view type : {"NodeHealthy", "NodeReady"}) {
    const Condition condition = ConditionOf(machine, type);
    if (condition.is_false() || condition.status == "Unknown") return condition;
  }
  return {};
}

Object NodeNamed(absl::string_view name) {
  Object node;
  node.api_version = "v1";
  node.kind = kNode.name;
  node.name = name;
  return node;
}

void ReportGone(const Scene& scene, const Machine& machine, const Object& node) {
  if (machine.Find("machine.node-missing") != nullptr) return;
  const Condition mirrored = MirroredTrouble(*machine.object);
  v1::Finding& finding = AddFinding(
      machine.findings(), rule::kNodeGone,
      absl::StrCat(
          KindAndName(node), " is gone",
          mirrored.present() ? ". The Machine reports " + Quote(mirrored, scene.now()) : "", "."));
  kube::Relate(finding, node);
}

}  // namespace

bool ExplainNode(Scene& scene, const Machine& machine) {
  const NodeOfMachine found = scene.NodeOf(*machine.object);
  if (found.state == NodeOfMachine::State::kNotJoined) {
    // Without a message it only says that there is no Node yet.
    const Condition mirrored = MirroredTrouble(*machine.object);
    if (machine.answer->waiting_for() == v1::WAITING_FOR_NODE && !mirrored.message.empty()) {
      AddFinding(machine.findings(), rule::kNodeUnhealthy,
                 absl::StrCat("The Machine reports ", Quote(mirrored, scene.now()), "."))
          .set_severity(v1::SEVERITY_NOTE);
    }
    return false;
  }
  const Object node = found.object != nullptr ? *found.object : NodeNamed(found.name);
  if (found.state == NodeOfMachine::State::kGone) {
    ReportGone(scene, machine, node);
    return true;
  }
  Condition trouble = found.object != nullptr ? TroubleOn(node) : Condition();
  const bool first_hand = trouble.present();
  if (!first_hand) {
    trouble = MirroredTrouble(*machine.object);
    const bool recovered = found.object != nullptr &&
                           (!trouble.since || ConditionOf(node, "Ready").since >= trouble.since);
    if (!trouble.present() || recovered) return false;
  }
  v1::Finding& finding =
      AddFinding(machine.findings(), rule::kNodeUnhealthy,
                 absl::StrCat(first_hand ? "" : "The Machine reports of ", KindAndName(node),
                              first_hand ? " reports " : ": ", Quote(trouble, scene.now()), "."));
  kube::Relate(finding, node);
  const bool unread =
      !first_hand && (trouble.reason == "ConnectionDown" || trouble.reason == "InspectionFailed" ||
                      trouble.reason == "NodeInspectionFailed");
  if (unread) {
    finding.set_remedy("Check that the management cluster reaches the workload cluster.");
  } else if (trouble.status == "Unknown") {
    finding.set_remedy("Its kubelet has gone silent. Check that the host runs and has a network.");
  }
  Suggest(finding, WorkloadCommand(*machine.object, KubectlOn("describe", node)));
  if (HasLasted(trouble, kGrace, scene.now())) return !unread;
  finding.set_severity(v1::SEVERITY_NOTE);
  return false;
}

}  // namespace kverdict::causes
