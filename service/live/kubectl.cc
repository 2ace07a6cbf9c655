#include "live/kubectl.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "input/text.h"

namespace kverdict::cli {
namespace {

// kubectl's own verdict comes after whatever its libraries logged.
absl::string_view LastLine(const Buffer& text) {
  const absl::string_view lines = absl::StripAsciiWhitespace(text.view());
  return lines.substr(lines.rfind('\n') + 1);
}

}  // namespace

std::string ResourceName(const ObjectKind& kind) {
  return kind.group.empty() ? kind.resource : absl::StrCat(kind.resource, ".", kind.group);
}

Kubectl::Kubectl() : program_(!IsOnPath("kubectl") && IsOnPath("oc") ? "oc" : "kubectl") {}

Kubectl Kubectl::ForCluster(const ClusterOptions& options) {
  Kubectl kubectl;
  kubectl.AddFlag("--kubeconfig", options.kubeconfig);
  kubectl.AddFlag("--context", options.context);
  kubectl.AddFlag("--request-timeout", options.request_timeout);
  kubectl.AddFlag("--cluster", options.cluster);
  kubectl.AddFlag("--user", options.user);
  kubectl.AddFlag("--as", options.as);
  for (const std::string& group : options.as_groups) kubectl.AddFlag("--as-group", group);
  if (options.insecure_skip_tls_verify) kubectl.AddFlag("--insecure-skip-tls-verify", "true");
  return kubectl;
}

Kubectl Kubectl::ForWorkloadCluster(const ClusterOptions& options, const std::string& kubeconfig) {
  Kubectl kubectl;
  kubectl.AddFlag("--kubeconfig", kubeconfig);
  kubectl.AddFlag("--request-timeout", options.request_timeout);
  return kubectl;
}

void Kubectl::AddFlag(absl::string_view name, absl::string_view value) {
  // Joined with "=", a value can never be taken for a flag.
  if (!value.empty()) flags_.push_back(absl::StrCat(name, "=", value));
}

absl::StatusOr<Finished> Kubectl::Run(std::vector<std::string> arguments,
                                      Diagnostics diagnostics) const {
  arguments.insert(arguments.begin(), program_);
  arguments.insert(arguments.end(), flags_.begin(), flags_.end());
  absl::StatusOr<Finished> finished = RunProcess(std::move(arguments), diagnostics);
  if (finished.ok()) return finished;
  return InFile(absl::StrCat("cannot run ", program_, " from the PATH",
                             IsOnPath(program_) ? "" : ", which has no oc either"),
                finished.status());
}

absl::StatusOr<Kubectl::Served> Kubectl::Discover() const {
  const absl::StatusOr<Finished> finished =
      Run({"api-resources", "--verbs=list", "--no-headers"}, Diagnostics::kShown);
  if (!finished.ok()) return finished.status();
  Served served{{}, finished->succeeded};
  for (const absl::string_view line : absl::StrSplit(finished->output.view(), '\n')) {
    // NAME [SHORTNAMES] APIVERSION NAMESPACED KIND
    const std::vector<std::string> cells = absl::StrSplit(line, ' ', absl::SkipWhitespace());
    if (cells.size() < 4 || !absl::ascii_isalnum(cells.front().front())) continue;
    const std::string& api_version = cells[cells.size() - 3];
    const size_t slash = api_version.find('/');
    served.kinds.push_back({.group = slash == std::string::npos ? "" : api_version.substr(0, slash),
                            .kind = cells.back(),
                            .resource = cells.front(),
                            .namespaced = cells[cells.size() - 2] == "true"});
  }
  if (served.kinds.empty()) return absl::UnavailableError(program_ + " cannot read the cluster");
  return served;
}

std::string Kubectl::OfContext(absl::string_view field) const {
  const absl::StatusOr<Finished> finished =
      Run({"config", "view", "--minify",
           absl::StrCat("--output=jsonpath={.contexts[0].context.", field, "}")},
          Diagnostics::kCaptured);
  return finished.ok() && finished->succeeded ? std::string(LastLine(finished->output)) : "";
}

std::string Kubectl::DefaultNamespace() const {
  const std::string name = OfContext("namespace");
  return name.empty() ? "default" : name;
}

std::string Kubectl::ClusterName() const { return OfContext("cluster"); }

absl::StatusOr<Buffer> Kubectl::List(const ObjectKind& kind, absl::string_view namespace_name,
                                     const ListFilter& filter) const {
  std::vector<std::string> arguments = {"get", ResourceName(kind), "--output=json"};
  if (kind.namespaced) {
    arguments.push_back(namespace_name.empty() ? "--all-namespaces"
                                               : absl::StrCat("--namespace=", namespace_name));
  }
  if (!filter.fields.empty()) arguments.push_back("--field-selector=" + filter.fields);
  if (!filter.labels.empty()) arguments.push_back("--selector=" + filter.labels);
  absl::StatusOr<Finished> finished = Run(std::move(arguments), Diagnostics::kCaptured);
  if (!finished.ok()) return finished.status();
  if (finished->succeeded) return std::move(finished->output);
  const absl::string_view reason = LastLine(finished->diagnostics);
  if (absl::StartsWith(reason, "Error from server")) return absl::PermissionDeniedError(reason);
  return absl::UnavailableError(
      absl::StrCat(program_, " get ", ResourceName(kind), " failed: ", reason));
}

}  // namespace kverdict::cli
