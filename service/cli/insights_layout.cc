#include "cli/insights_layout.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace kverdict::cli {
namespace {

using Steps = std::vector<absl::string_view>;

// config/FOLDER/[NAMESPACE/]NAME.json
struct InsightsFolder {
  absl::string_view folder;
  bool namespaced;
  const char* api_version;
  const char* kind;
};

constexpr std::array<InsightsFolder, 5> kInsightsFolders = {{
    {"certificatesigningrequests", false, "certificates.k8s.io/v1", "CertificateSigningRequest"},
    {"node", false, "v1", "Node"},
    {"pod", true, "v1", "Pod"},
    {"machines", true, "machine.openshift.io/v1beta1", "Machine"},
    {"machinehealthchecks", true, "machine.openshift.io/v1beta1", "MachineHealthCheck"},
}};

// The folders and files in its config/ whose objects lack a kind too, and that nothing reads. It
// holds only some budgets and volumes, which would pass for all if they were read.
constexpr auto kUnreadInsightsPlaces =
    std::to_array<absl::string_view>({"apiserver",
                                      "authentication",
                                      "clusteroperator",
                                      "clusterroles",
                                      "clusterrolebindings",
                                      "configmaps",
                                      "containerruntimeconfigs",
                                      "cost_management_metrics_configs",
                                      "crd",
                                      "featuregate",
                                      "hostsubnet",
                                      "image",
                                      "imagepruner",
                                      "imageregistry",
                                      "infrastructure",
                                      "ingress",
                                      "machineconfigpools",
                                      "machineconfigs",
                                      "mutatingwebhookconfigurations",
                                      "network",
                                      "oauth",
                                      "pdbs",
                                      "persistentvolumes",
                                      "persistentvolumeclaims",
                                      "proxy",
                                      "schedulers",
                                      "secrets",
                                      "storage",
                                      "validatingwebhookconfigurations",
                                      "version"});

Steps StepsOf(absl::string_view path) { return absl::StrSplit(path, '/', absl::SkipEmpty()); }

// From the directory or archive that the user named. What lies above it is no part of an export,
// and may be called config/network by chance.
Steps StepsWithinExport(const File& file) {
  const absl::string_view path = file.name;
  const absl::string_view root = path.substr(0, file.root_size);
  const size_t slash = root.rfind('/', root.find_last_not_of('/'));
  return StepsOf(path.substr(slash == absl::string_view::npos ? 0 : slash));
}

bool IsIn(const Steps& steps, absl::string_view folder, size_t depth) {
  return steps.size() >= depth && steps[steps.size() - depth] == "config" &&
         steps[steps.size() - depth + 1] == folder;
}

bool IsUnreadPlace(const Steps& steps) {
  constexpr size_t kDeepest = 6;  // config/clusteroperator/GROUP/KIND/NAMESPACE/NAME.json
  if (steps.empty() || !absl::EndsWith(steps.back(), ".json")) return false;
  for (size_t i = steps.size() - std::min(steps.size(), kDeepest); i + 1 < steps.size(); ++i) {
    const absl::string_view place = absl::StripSuffix(steps[i + 1], ".json");
    if (steps[i] == "config" && absl::c_linear_search(kUnreadInsightsPlaces, place)) return true;
    if (steps[i] == "conditional" && place == "namespaces") return true;
  }
  return false;
}

}  // namespace

void AddInsightsPlace(const File& file, DocumentOrigin& origin) {
  const Steps steps = StepsOf(file.name);
  for (const InsightsFolder& place : kInsightsFolders) {
    if (!IsIn(steps, place.folder, place.namespaced ? 4 : 3)) continue;
    origin.api_version = place.api_version;
    origin.kind = place.kind;
    return;
  }
  origin.is_of_unread_kind = !file.named && IsUnreadPlace(StepsWithinExport(file));
}

bool IsInsightsConfigValue(const File& file) {
  return IsIn(StepsWithinExport(file), "configmaps", 5);  // .../NAMESPACE/NAME/KEY
}

}  // namespace kverdict::cli
