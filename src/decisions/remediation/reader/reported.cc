#include "decisions/remediation/reader/reported.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "decisions/remediation/reader/api.h"
#include "decisions/remediation/rules.h"
#include "objects/field.h"
#include "values/finding.h"
#include "values/text.h"

namespace kverdict::kube::remediation {
namespace {

namespace rule = rules::remediation;
using Names = std::vector<absl::string_view>;

// Controllers leave a zero out.
int32_t Count(const Field& status, absl::string_view key) {
  return status[key].Int32().value_or(0);
}

Names Without(const Names& all, const Names& some) {
  Names rest;
  std::set_difference(all.begin(), all.end(), some.begin(), some.end(), std::back_inserter(rest));
  return rest;
}

// OpenShift lists no targets, so a status without them differs in nothing.
void CompareTargets(const Field& status, const v1::RemediationStatus& ours,
                    std::vector<std::string>& differences) {
  Names reported;
  for (const Field& target : status["targets"].Items()) reported.push_back(target.String());
  if (reported.empty()) return;
  std::sort(reported.begin(), reported.end());
  reported.erase(std::unique(reported.begin(), reported.end()), reported.end());
  const Names found(ours.targets().begin(), ours.targets().end());
  if (const Names extra = Without(reported, found); !extra.empty()) {
    differences.push_back(
        absl::StrCat("only the status has ", NameSome(extra), " among its targets"));
  }
  if (const Names extra = Without(found, reported); !extra.empty()) {
    differences.push_back(absl::StrCat("its targets lack ", NameSome(extra)));
  }
}

// The condition's reason and message vary with the controller's release, so only its status counts.
std::vector<std::string> Differences(const Field& status,
                                     const v1::EvaluateRemediationResponse& answer) {
  std::vector<std::string> differences;
  const auto compare = [&](absl::string_view what, const auto& theirs, const auto& ours) {
    if (theirs == ours) return;
    differences.push_back(absl::StrCat(what, " is ", theirs, " there and ", ours, " here"));
  };
  const absl::string_view allowed = ConditionOf(status, "RemediationAllowed")["status"].String();
  if (!allowed.empty()) compare("RemediationAllowed", Echo(allowed), answer.condition().status());
  const v1::RemediationStatus& ours = answer.status();
  compare("expectedMachines", Count(status, "expectedMachines"), ours.expected_machines());
  compare("currentHealthy", Count(status, "currentHealthy"), ours.current_healthy());
  compare("remediationsAllowed", Count(status, "remediationsAllowed"), ours.remediations_allowed());
  CompareTargets(status, ours, differences);
  return differences;
}

std::string StalenessNote(const Field& status, int64_t generation) {
  const std::optional<int64_t> observed = status["observedGeneration"].Int64();
  if (!observed || *observed >= generation) return "";
  return absl::StrCat(" The status is of generation ", *observed, " and the spec of ", generation,
                      ".");
}

// The decision needs none of what is compared, so a part that cannot be read fails nothing.
void ReportDifferences(const Object& health_check, v1::EvaluateRemediationResponse& answer) {
  Reading reading(health_check);
  const Field status = reading.root()["status"];
  if (status.json().children().empty()) return;
  const std::vector<std::string> found = Differences(status, answer);
  const std::string note = StalenessNote(status, answer.condition().observed_generation());
  if (!reading.ok()) {
    AddFinding(*answer.mutable_findings(), rule::kStatusDiffers,
               absl::StrCat("The health check's own status cannot be compared with this answer: ",
                            reading.status().message(), "."));
  } else if (!found.empty()) {
    AddFinding(*answer.mutable_findings(), rule::kStatusDiffers,
               absl::StrCat("The health check's own status differs from this answer: ",
                            absl::StrJoin(found, "; "), ".", note));
  }
}

}  // namespace

absl::Status CompareWithReported(const Object& health_check,
                                 v1::EvaluateRemediationResponse& answer) {
  Reading reading(health_check);
  const int32_t expected = Count(reading.root()["status"], "expectedMachines");
  if (expected > answer.counts().total()) {
    v1::Finding& finding =
        AddFinding(*answer.mutable_findings(), rule::kFewerThanReported,
                   absl::StrCat("The health check's status expects ", Counted(expected, "machine"),
                                ", but the input has ", answer.counts().total(), "."));
    Suggest(finding, MakeCommand(KubectlGet({MachineKind(health_check.group)},
                                            NamespaceOrDefault(health_check.namespace_name))));
  }
  ReportDifferences(health_check, answer);
  return reading.status();
}

int ExpectedMachines(const Object& health_check) {
  Reading reading(health_check);
  return Count(reading.root()["status"], "expectedMachines");
}

}  // namespace kverdict::kube::remediation
