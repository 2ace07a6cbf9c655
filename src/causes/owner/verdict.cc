#include "causes/owner/verdict.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/owner/rules.h"
#include "causes/scene.h"
#include "values/text.h"

namespace kverdict::causes::owner {
namespace {

constexpr size_t kMaxNamed = 5;

bool OwnerDeclined(const Peer& machine) {
  return machine.remediated.reason == "RemediationDeferred" ||
         machine.remediated.reason == "CannotBeRemediated";
}

v1::Severity SeverityOf(Outcome outcome) {
  if (outcome == Outcome::kReplace) return rules::kNote;
  return outcome == Outcome::kStuck ? rules::kError : rules::kWarning;
}

std::string Message(const Verdict& verdict, const Peer& machine, absl::Time now) {
  std::string message = absl::StrCat(verdict.cause, ".");
  if (!machine.carries_mark) absl::StrAppend(&message, " The Machine is not marked yet.");
  if (!OwnerDeclined(machine)) return message;
  const std::string quote = absl::StrCat("The owner reports ", Quote(machine.remediated, now), ".");
  // Without the evidence, the owner's own words are all that is known of the cause, so they lead.
  return verdict.rule == &rules::owner::kUnobserved ? absl::StrCat(quote, " ", message)
                                                    : absl::StrCat(message, " ", quote);
}

}  // namespace

Verdict Unobserved(const Owner& owner, const Gap& gap) {
  Verdict verdict{.rule = &rules::owner::kUnobserved,
                  .cause = absl::StrCat(
                      "Whether ", owner.ref != nullptr ? KindAndName(*owner.ref) : "its owner",
                      " replaces it is unknown, since ", gap.what)};
  if (!gap.command.empty()) verdict.commands.push_back(MakeCommand(gap.command));
  return verdict;
}

Verdict Replace(const Case& in, absl::string_view provider) {
  Verdict verdict{.rule = &rules::owner::kReplace,
                  .outcome = Outcome::kReplace,
                  .cause = absl::StrCat("Nothing in the input stops ", KindAndName(*in.owner.ref),
                                        " from deleting and replacing it"),
                  .commands = {FindController(provider)}};
  // An owner that nothing holds acts within seconds.
  const absl::Time marked = in.machine.remediated.since.value_or(in.now);
  if (in.machine.carries_mark && in.now - marked > kGrace) {
    verdict.outcome = Outcome::kUnknown;
    absl::StrAppend(&verdict.cause, ", yet it is still there ", Age(marked, in.now),
                    " after it was marked");
  } else if (OwnerDeclined(in.machine)) {
    verdict.outcome = Outcome::kUnknown;
  }
  return verdict;
}

v1::Command FindController(absl::string_view provider) {
  return MakeCommand(
      absl::StrCat("kubectl get deployments -A -o wide -l cluster.x-k8s.io/provider=", provider));
}

void Report(Verdict verdict, const Peer& machine, Ref owner, absl::Time now, Findings& findings) {
  v1::Finding& finding = AddFinding(
      findings, *verdict.rule, Message(verdict, machine, now),
      verdict.remedy.empty() ? std::string(verdict.rule->remedy) : std::move(verdict.remedy));
  finding.set_severity(SeverityOf(verdict.outcome));
  for (v1::Command& command : verdict.commands) Suggest(finding, std::move(command));
  if (owner != nullptr) verdict.related.push_back(owner);
  for (const kube::Object* object : verdict.related) kube::Relate(finding, *object);
}

std::string Names(absl::Span<const Ref> machines) {
  std::vector<absl::string_view> names;
  names.reserve(kMaxNamed);
  for (const kube::Object* machine : Some(machines)) names.push_back(Echo(machine->name));
  if (names.size() == machines.size()) return NameSome(names);
  // Without a count, the Machines at the end of a long queue have one message and are told once.
  return absl::StrCat(absl::StrJoin(names, ", "), " and others");
}

std::vector<Ref> Some(absl::Span<const Ref> machines) {
  const absl::Span<const Ref> first = machines.subspan(0, kMaxNamed);
  return {first.begin(), first.end()};
}

v1::Command Describe(Ref object) { return MakeCommand(KubectlOn("describe", *object)); }

}  // namespace kverdict::causes::owner
