#include "causes/drain/findings.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/drain/kinds.h"
#include "causes/drain/rules.h"
#include "causes/drain/wording.h"
#include "values/finding.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes::drain {
namespace {

namespace rule = rules::drain;
using absl::StrCat;
using When = Occasion::When;

// How long a hold that may end by itself is only a note. Cluster API calls a deletion slow as late.
constexpr absl::Duration kPatience = absl::Minutes(15);

class Teller {
 public:
  Teller(const Machine& machine, const Occasion& occasion, const Facts& facts)
      : machine_(machine), occasion_(occasion), facts_(facts) {}

  void TellOnly(const Verdict& verdict);
  void TellHolds(const std::vector<Hold>& holds, Workload& workload);
  void TellVolumes(const std::vector<const Volume*>& volumes);
  void TellDeadline();
  void TellGaps(const std::vector<Gap>& gaps);
  void TellClear();

 private:
  bool drain() const { return facts_.step == Step::kDrain; }
  absl::string_view StepName() const { return drain() ? "the drain" : "the wait for volumes"; }
  bool Lasts(std::optional<absl::Time> since) const;
  bool StepLasts() const;
  bool NeedsPerson(const Hold& hold) const;
  absl::string_view Opening() const;
  v1::Finding& Add(const Rule& fired, const Wording& wording);
  void AddHold(const Rule& fired, Wording wording, bool needs_person);

  const Machine& machine_;
  const Occasion& occasion_;
  const Facts& facts_;
};

bool Teller::Lasts(std::optional<absl::Time> since) const {
  return since && facts_.now - *since >= occasion_.patience.value_or(kPatience);
}

bool Teller::StepLasts() const {
  return occasion_.when == When::kUnderWay &&
         (machine_.answer->stuck() ||
          Lasts(facts_.timeout.start ? facts_.timeout.start : occasion_.deleted_at));
}

bool Teller::NeedsPerson(const Hold& hold) const {
  const Rule* fired = hold.rule;
  if (fired->severity == rules::kNote) return false;
  if (fired == &rule::kPodFinalizers || fired == &rule::kPodOverdue) {
    return Lasts(hold.pod->grace_ends) || StepLasts();
  }
  const bool for_good = fired == &rule::kSeveralBudgets || fired == &rule::kBudgetFailed ||
                        fired == &rule::kBudgetNever;
  return for_good || StepLasts();
}

absl::string_view Teller::Opening() const {
  if (occasion_.when == When::kIfDeleted) return "If it is deleted, its drain will wait: ";
  if (occasion_.when == When::kAfterHooks) return "After the hooks, its drain will wait: ";
  return "";
}

v1::Finding& Teller::Add(const Rule& fired, const Wording& wording) {
  std::string message = StrCat(wording.clause, ".");
  message.front() = absl::ascii_toupper(static_cast<unsigned char>(message.front()));
  v1::Finding& finding =
      AddFinding(machine_.findings(), fired, std::move(message),
                 wording.remedy.empty() ? std::string(fired.remedy) : wording.remedy);
  for (const kube::Object* object : wording.related) {
    if (object != nullptr) kube::Relate(finding, *object);
  }
  for (const std::string& line : wording.commands) {
    Suggest(finding, WorkloadCommand(*machine_.object, line));
  }
  return finding;
}

void Teller::AddHold(const Rule& fired, Wording wording, bool needs_person) {
  wording.clause = StrCat(Opening(), wording.clause);
  Add(fired, wording).set_severity(needs_person ? rules::kWarning : rules::kNote);
}

void Teller::TellOnly(const Verdict& verdict) {
  Wording wording = {.clause = verdict.clause, .related = {verdict.about}};
  if (verdict.rule == &rule::kControlPlaneCordoned) {
    wording.commands.push_back(KubectlOn("describe", *verdict.about));
    return AddHold(*verdict.rule, std::move(wording), StepLasts());
  }
  if (verdict.rule == &rule::kSkipped && StepLasts()) {
    wording.clause = StrCat(StepName(), " should be skipped: ", verdict.clause);
    wording.remedy =
        "If the Machine stays at this step, check that its controller runs and reaches "
        "the Node's cluster, and read its log.";
  } else if (verdict.rule == &rule::kSkipped) {
    const bool ahead = occasion_.when != When::kUnderWay;
    wording.clause = StrCat(StepName(), ahead ? " would be" : " is", " skipped: ", verdict.clause);
  } else if (verdict.rule == &rule::kTimedOut) {
    wording.clause =
        StrCat(StepName(), " is given up, whatever is left on the Node: ", verdict.clause);
  } else {
    wording.clause = StrCat("what holds ", StepName(), " cannot be worked out: ", verdict.clause);
    wording.commands.push_back(
        drain() ? kube::KubectlGet({kNode, kPod, kBudget, kDaemonSet, kNamespace})
                : kube::KubectlGet({kNode, kPod, kDaemonSet, kNamespace, kVolume, kAttachment}));
  }
  Add(*verdict.rule, wording);
}

void Teller::TellHolds(const std::vector<Hold>& holds, Workload& workload) {
  struct Fired {
    const Rule* rule;
    std::vector<const Hold*> holds;
    bool needs_person;
  };
  const auto needs_person = [this](const Hold* hold) { return NeedsPerson(*hold); };
  std::vector<Fired> all;
  for (const Rule* each : rule::kAll) {
    std::vector<const Hold*> of_rule;
    for (const Hold& hold : holds) {
      if (hold.rule == each) of_rule.push_back(&hold);
    }
    if (of_rule.empty()) continue;
    std::stable_partition(of_rule.begin(), of_rule.end(), needs_person);
    const bool urgent = needs_person(of_rule.front());
    all.push_back({each, std::move(of_rule), urgent});
  }
  std::stable_sort(all.begin(), all.end(), [](const Fired& a, const Fired& b) {
    return std::make_pair(a.needs_person, a.rule->severity) >
           std::make_pair(b.needs_person, b.rule->severity);
  });
  for (const Fired& fired : all) {
    AddHold(*fired.rule, WordHolds(fired.holds, facts_, workload), fired.needs_person);
  }
}

void Teller::TellVolumes(const std::vector<const Volume*>& volumes) {
  AddHold(rule::kVolumesAttached, WordVolumes(volumes, facts_), StepLasts());
}

void Teller::TellDeadline() {
  const std::string length = DurationText(facts_.timeout.length);
  const std::optional<absl::Time> end = facts_.timeout.end();
  Add(rule::kDeadline,
      {.clause = end ? StrCat(StepName(), " will be given up at ", TimeText(*end),
                              ", when its timeout of ", length, " runs out")
                     : StrCat(StepName(), " will be given up ", length, " after it starts"),
       .related = {facts_.node}});
}

void Teller::TellGaps(const std::vector<Gap>& gaps) {
  std::vector<kube::Kind> own;
  std::vector<kube::Kind> of_workload;
  for (const Gap& gap : gaps) {
    const bool beside_machine = gap.kind->group == DialectOfGroup(gap.kind->group).group;
    (beside_machine ? own : of_workload).push_back(*gap.kind);
  }
  const auto clause = [](std::string* out, const Gap& gap) { out->append(gap.clause); };
  Wording wording = {
      .clause =
          StrCat(StepName(), " cannot be judged in full: ", absl::StrJoin(gaps, "; ", clause)),
      .related = {facts_.node}};
  if (!of_workload.empty()) wording.commands.push_back(kube::KubectlGet(of_workload));
  v1::Finding& finding = Add(rule::kIncomplete, wording);
  if (own.empty()) return;
  Suggest(finding, MakeCommand(kube::KubectlGet(own, machine_.object->namespace_name)));
}

void Teller::TellClear() {
  const absl::string_view verb = occasion_.when == When::kUnderWay ? "holds " : "would hold ";
  Wording wording = {.clause = StrCat("nothing in the input ", verb, StepName()),
                     .related = {facts_.node}};
  if (!StepLasts()) {
    wording.remedy = "Nothing to do.";
  } else if (drain()) {
    wording.remedy =
        "Read the Machine controller's log: it may not reach the Node's cluster, or "
        "an admission webhook may refuse evictions.";
  } else {
    wording.remedy = "Read the Machine controller's log: it may not reach the Node's cluster.";
  }
  Add(rule::kClear, wording);
}

}  // namespace

void AddFindings(const Machine& machine, const Occasion& occasion, const Facts& facts,
                 const Verdict& verdict, Workload& workload) {
  Teller teller(machine, occasion, facts);
  if (verdict.rule != nullptr) return teller.TellOnly(verdict);
  const bool held = !verdict.holds.empty() || !verdict.volumes.empty();
  teller.TellHolds(verdict.holds, workload);
  if (!verdict.volumes.empty()) teller.TellVolumes(verdict.volumes);
  if (held && facts.timeout.set()) teller.TellDeadline();
  if (!verdict.gaps.empty()) teller.TellGaps(verdict.gaps);
  if (!held && verdict.gaps.empty()) teller.TellClear();
}

}  // namespace kverdict::causes::drain
