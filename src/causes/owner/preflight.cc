#include "causes/owner/preflight.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/owner/every_owner.h"
#include "causes/owner/rules.h"
#include "causes/scene.h"
#include "values/text.h"

namespace kverdict::causes::owner {
namespace {

constexpr uint64_t kMaxKubeletSkew = 3;

// The checks that fail, and why any other could not be made.
struct Checks {
  std::vector<std::string> failures;
  bool unstable = false;
  Gap gap;

  void Fail(absl::string_view check, absl::string_view why) {
    failures.push_back(absl::StrCat(check, " (", why, ")"));
  }
  bool Lacks(const Gap& needed) {
    if (!gap) gap = needed;
    return static_cast<bool>(needed);
  }
};

// Empty if the control plane is stable, or if that is unknown.
std::string Instability(const Cluster& cluster, const ControlPlaneVersions& plane,
                        const Semver& wanted, Checks& checks) {
  if (!checks.Lacks(cluster.topology.gap) &&
      UpgradeIsPending(cluster.topology.value, wanted.text)) {
    return PendingUpgrade(cluster, plane.ref, wanted.text);
  }
  if (checks.Lacks(plane.reported.gap)) return "";
  const ReportedVersions& reported = plane.reported.value;
  if (!reported.any) return absl::StrCat(KindAndName(*plane.ref), " reports no version yet");
  if (reported.outdated.empty()) return "";
  return absl::StrCat(KindAndName(*plane.ref), " has not finished its upgrade from ",
                      reported.outdated, " to ", wanted.text);
}

void CheckSkew(const Cluster& cluster, const MachineSet& set, const Semver& workers,
               const Semver& plane, Checks& checks) {
  const SkippedChecks& skipped = set.skipped.value;
  const auto fail = [&](absl::string_view check, absl::string_view how) {
    checks.Fail(check, absl::StrCat("its ", workers.text, " is ", how, " the control plane's ",
                                    plane.text));
  };
  if (!skipped.kubernetes_skew && workers.minor_number > plane.minor_number) {
    fail("KubernetesVersionSkew", "ahead of");
  } else if (!skipped.kubernetes_skew &&
             plane.minor_number - workers.minor_number > kMaxKubeletSkew) {
    fail("KubernetesVersionSkew", "over 3 minor versions behind");
  }
  if (!skipped.kubeadm_skew && set.joins_with_kubeadm &&
      workers.minor_number != plane.minor_number) {
    fail("KubeadmVersionSkew", "of another minor version than");
  }
  if (!skipped.control_plane_skew && workers.text != plane.text &&
      !checks.Lacks(cluster.topology.gap) && !cluster.topology.value.version.empty()) {
    fail("ControlPlaneVersionSkew", "not yet");
  }
}

Verdict Failed(const Case& in, const MachineSet& set, const ControlPlaneVersions& plane,
               const Checks& checks) {
  Verdict verdict{.rule = &rules::owner::kPreflight,
                  .outcome = Outcome::kWait,
                  .cause = absl::StrCat(KindAndName(*in.owner.ref),
                                        " replaces nothing while it fails the preflight check",
                                        checks.failures.size() == 1 ? " " : "s ",
                                        absl::StrJoin(checks.failures, " and ")),
                  .related = {plane.ref}};
  const Topology& topology = in.cluster.topology.value;
  const bool upgrade_pending =
      plane.wanted.value && UpgradeIsPending(topology, plane.wanted.value->text);
  if (checks.unstable && !upgrade_pending) {
    verdict.remedy = "Wait for the control plane. If it does not advance, read what it reports.";
    verdict.commands = {Describe(plane.ref)};
  } else if (!topology.version.empty()) {
    verdict.remedy = std::string(rules::owner::kUpgradePending.remedy);
    verdict.commands = {Describe(in.cluster.ref)};
  } else {
    const Ref workers = set.deployment.value != nullptr ? set.deployment.value->ref : in.owner.ref;
    verdict.remedy =
        absl::StrCat("Bring spec.template.spec.version of ", OneLine(KindAndName(*workers)),
                     " and its image in line with the control plane. A MachineDeployment then "
                     "rolls out all its Machines.");
    verdict.commands = {MakeCommand(KubectlOn("edit", *workers))};
  }
  return verdict;
}

}  // namespace

std::optional<Verdict> JudgePreflight(const Case& in, const MachineSet& set,
                                      const ControlPlaneVersions& control_plane) {
  const SkippedChecks& skipped = set.skipped.value;
  const bool skips_skew =
      skipped.kubernetes_skew && skipped.kubeadm_skew && skipped.control_plane_skew;
  if (skipped.stable && skips_skew) return std::nullopt;
  if (control_plane.wanted.gap) return Unobserved(in.owner, control_plane.wanted.gap);
  const std::optional<Semver>& wanted = control_plane.wanted.value;
  if (!wanted) return std::nullopt;

  Checks checks;
  if (!skipped.stable) {
    const std::string why = Instability(in.cluster, control_plane, *wanted, checks);
    checks.unstable = !why.empty();
    if (checks.unstable) checks.Fail("ControlPlaneIsStable", why);
  }
  const std::optional<Semver>& workers = set.version.value;
  if (!skips_skew && !checks.Lacks(set.version.gap) && workers) {
    CheckSkew(in.cluster, set, *workers, *wanted, checks);
  }
  if (checks.failures.empty() && !checks.gap) return std::nullopt;
  if (set.skipped.gap) return Unobserved(in.owner, set.skipped.gap);
  if (checks.failures.empty()) return Unobserved(in.owner, checks.gap);
  return Failed(in, set, control_plane, checks);
}

}  // namespace kverdict::causes::owner
