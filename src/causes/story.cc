#include "causes/story.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "causes/scene.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes {
namespace {

namespace rule = rules::cause;
using Answer = v1::DeriveMachinePhaseResponse;

constexpr size_t kMaxSteps = 2;

// Prefixes of rule ids, from the root of the trouble to its symptoms.
constexpr auto kOrder = std::to_array<absl::string_view>({
    "machine.spec-incomplete",
    "cause.node-unlinked",
    "machine.csr-denied",
    "cause.csr-pending",
    "machine.no-internal-dns",
    "cause.cluster",
    "cause.infrastructure",
    "cause.provider",
    "machine.provider-error",
    "cause.bootstrap",
    "gardener.operation-failed",
    "replicas.reported",
    "cause.owner-reports",
    "owner.",
    "gardener.queued",
    "cause.remediation-blocked",
    "cause.external-remediation",
    "cause.node-gone",
    "machine.node-missing",
    "cause.node-unhealthy",
    "cause.unhealthy",
    "drain.",
    "cause.deletion",
    "cause.selector-misses",
    "cause.unwatched",
    "cause.",
});

bool Warns(const v1::Finding* finding) { return finding->severity() >= v1::SEVERITY_WARNING; }

// It says how far the input goes, or when a wait ends, rather than why there is one.
bool IsAside(const v1::Finding& finding) {
  const absl::string_view id = finding.rule();
  if (id == "owner.unobserved" || id == "owner.unsupported") {
    return !absl::StrContains(finding.message(), "OwnerRemediated=");
  }
  return absl::EndsWith(id, ".unobserved") || id == "drain.incomplete" || id == "drain.deadline" ||
         id == "machine.phase-drift" || id == "machine.csr-window-closed" ||
         id == "gardener.overdue";
}

// Once something else leads, its remedy adds nothing.
bool IsSymptom(const v1::Finding& finding) {
  const absl::string_view id = finding.rule();
  if (id == "gardener.overdue" || id == "owner.unobserved") return false;
  return IsAside(finding) || id == rule::kUnhealthy.id || id == rule::kNodeUnhealthy.id ||
         id == rule::kNodeGone.id || id == rule::kDeletion.id || id == rule::kBootstrap.id ||
         id == rule::kInfrastructure.id || id == rule::kEvent.id ||
         id == rule::kComponentUnhealthy.id;
}

std::pair<bool, size_t> RankOf(const v1::Finding* finding) {
  const auto* entry = absl::c_find_if(
      kOrder, [&](absl::string_view prefix) { return absl::StartsWith(finding->rule(), prefix); });
  const auto position = static_cast<size_t>(entry - kOrder.data());
  return {!Warns(finding), IsAside(*finding) ? kOrder.size() + 1 : position};
}

void ChooseSteps(Story& story) {
  for (const v1::Finding* finding : story.findings) {
    const bool leads = finding == story.findings.front();
    const bool fetches = finding->rule() == "drain.unobserved";
    if (story.steps.size() < kMaxSteps &&
        (leads || fetches || (Warns(finding) && !IsSymptom(*finding)))) {
      story.steps.push_back(finding);
    }
  }
}

// Without a reason, the Node's condition adds nothing to a health check's verdict on it.
void DropBareNodeReport(Story& story) {
  const auto has = [&story](const Rule& cause, absl::string_view words, bool wanted) {
    return std::find_if(
        story.findings.begin() + 1, story.findings.end(), [&](const v1::Finding* each) {
          return each->rule() == cause.id && absl::StrContains(each->message(), words) == wanted;
        });
  };
  const auto bare = has(rule::kNodeUnhealthy, "(", false);
  if (bare == story.findings.end() ||
      has(rule::kUnhealthy, "Node condition", true) == story.findings.end())
    return;
  story.superseded.push_back(*bare);
  story.findings.erase(bare);
}

absl::string_view Awaited(v1::WaitingFor step) {
  constexpr std::array<absl::string_view, v1::WaitingFor_ARRAYSIZE> kWords = {
      "",
      "",
      "the end of a pause",
      "its bootstrap data",
      "its instance",
      "its provider ID",
      "an answer from the provider",
      "its Node",
      "its host to boot",
      "its certificate",
      "its Node",
      "the link to its Node",
      "its update",
      "someone to delete it",
      "its pre-drain hooks",
      "its drain",
      "its volumes to detach",
      "its pre-terminate hooks",
      "its instance to go",
      "its bootstrap config to go",
      "its Node to go",
      "its finalizers",
  };
  return v1::WaitingFor_IsValid(step) ? kWords.at(static_cast<size_t>(step)) : "";
}

bool HasRule(const Answer& answer, absl::string_view id) {
  return absl::c_any_of(answer.findings(),
                        [id](const v1::Finding& finding) { return finding.rule() == id; });
}

bool HoldsReplacementBack(absl::string_view id) {
  return (absl::StartsWith(id, "owner.") && id != "owner.replace") ||
         id == rule::kOwnerReports.id || id == rule::kRemediationBlocked.id ||
         id == "gardener.queued";
}

std::string StateOf(const Answer& answer, absl::string_view lead) {
  const std::string time =
      answer.has_waiting_duration() ? Roughly(ToDuration(answer.waiting_duration())) : "";
  const absl::string_view awaited = Awaited(answer.waiting_for());
  if (answer.decided_by() == "replicas.short") {
    return time.empty() ? "is short of replicas" : "has been short of replicas for " + time;
  }
  if (answer.phase() == v1::MACHINE_PHASE_DELETING) {
    return absl::StrCat(time.empty() ? "is being deleted" : "has been in deletion for ", time,
                        awaited.empty() ? "" : ", and waits for ", awaited);
  }
  if (HoldsReplacementBack(lead)) return "is unhealthy, but not replaced";
  if (answer.phase() == v1::MACHINE_PHASE_FAILED) return "has failed";
  if (!awaited.empty()) {
    return absl::StrCat(time.empty() ? "waits" : "has waited ", time, " for ", awaited);
  }
  for (const absl::string_view id : {rule::kUnhealthy.id, rule::kNodeUnhealthy.id,
                                     rule::kNodeGone.id, absl::string_view("gardener.unhealthy")}) {
    if (HasRule(answer, id)) return "is unhealthy";
  }
  return "needs a look";
}

Story StoryOfAdded(const Findings& findings, std::string state) {
  Story story = {std::move(state)};
  for (const v1::Finding& finding : findings) {
    if (finding.rule() == rule::kHeldBy.id) {
      story.held_by.push_back(&finding);
    } else if (absl::StartsWith(finding.rule(), "cause.") && Warns(&finding)) {
      story.findings.push_back(&finding);
    }
  }
  ChooseSteps(story);
  return story;
}

std::string StateOf(const v1::ComputeMcmReplicasResponse& answer) {
  if (answer.operation() == v1::SHOOT_OPERATION_DELETE) return "is not deleted yet";
  if (answer.hibernation_state() == v1::HIBERNATION_STATE_HIBERNATING) return "is not asleep yet";
  if (answer.hibernation_state() == v1::HIBERNATION_STATE_WAKING_UP) return "is not awake yet";
  return "needs a look";
}

}  // namespace

Story StoryOf(const Answer& answer) {
  Story story;
  const v1::Finding* deciding = nullptr;
  bool warns = false;
  for (const v1::Finding& finding : answer.findings()) {
    if (finding.rule() == rule::kHeldBy.id) {
      story.held_by.push_back(&finding);
      continue;
    }
    warns = warns || Warns(&finding);
    if (deciding == nullptr) {
      deciding = &finding;
    } else {
      (finding.rule() == "machine.stuck" ? story.superseded : story.findings).push_back(&finding);
    }
  }
  // Waiting for a Machine that is in trouble is trouble too.
  warns = warns || (absl::c_any_of(story.held_by, Warns) &&
                    !absl::StartsWith(answer.decided_by(), "replicas."));
  if (!warns || deciding == nullptr) return {StateOf(answer, ""), {}, {}, story.held_by};

  std::ranges::stable_sort(story.findings, {}, RankOf);
  const auto owner = absl::c_find_if(
      story.findings, [](const v1::Finding* each) { return HoldsReplacementBack(each->rule()); });
  if (!story.held_by.empty() && owner != story.findings.end()) {
    std::rotate(story.findings.begin(), owner, owner + 1);
  }
  const v1::Finding* first = story.findings.empty() ? nullptr : story.findings.front();
  const bool explained =
      first != nullptr && !IsAside(*first) && (Warns(first) || HoldsReplacementBack(first->rule()));
  const bool running = answer.phase() == v1::MACHINE_PHASE_RUNNING && first != nullptr;
  if (Warns(deciding) && deciding->rule() != "replicas.short") {
    story.findings.insert(story.findings.begin() + (explained ? 1 : 0), deciding);
  } else if (explained || running) {
    story.superseded.push_back(deciding);
  } else {
    story.findings.insert(story.findings.begin(), deciding);
  }
  DropBareNodeReport(story);
  story.state = StateOf(answer, story.findings.front()->rule());
  ChooseSteps(story);
  return story;
}

Story StoryOf(const v1::DecisionResult& result) {
  if (result.has_machine_phase()) return StoryOf(result.machine_phase());
  if (result.has_mcm_replicas()) {
    return StoryOfAdded(result.mcm_replicas().findings(), StateOf(result.mcm_replicas()));
  }
  return StoryOfAdded(result.remediation().findings(), "watches no Machine");
}

void AddHeldBy(Findings& findings, const kube::Object& holder, const Answer& answer) {
  const Story story = StoryOf(answer);
  const std::string sentence =
      absl::StrCat(holder.kind == "Machine" ? std::string(Echo(holder.name)) : KindAndName(holder),
                   " ", story.state);
  if (story.findings.empty() && Awaited(answer.waiting_for()).empty()) return;
  v1::Finding& finding = AddFinding(findings, rule::kHeldBy, sentence + ".");
  kube::Relate(finding, holder);
  if (story.findings.empty()) {
    finding.set_severity(v1::SEVERITY_NOTE);
    finding.set_remedy("Wait for it; nothing in the input holds it up.");
    return;
  }
  const v1::Finding& cause = *story.findings.front();
  finding.set_message(absl::StrCat(sentence, ": ", cause.message()));
  finding.set_remedy(cause.remedy());
  *finding.mutable_commands() = cause.commands();
}

}  // namespace kverdict::causes
