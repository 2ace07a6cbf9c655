#include "causes/machine/certificates.h"

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "values/text.h"

namespace kverdict::causes {
namespace {

using kube::Object;

constexpr absl::string_view kApproveAny = "kubectl certificate approve NAME";

v1::Command Approve(const Object& request) {
  return MakeCommand(absl::StrCat("kubectl certificate approve ", ShellWord(Echo(request.name))));
}

void Complete(v1::Finding& finding, const Object* request) {
  if (finding.commands_size() != 1 || finding.commands(0).line() != kApproveAny) return;
  std::string remedy(absl::StripSuffix(WithoutCommands(finding.remedy(), finding.commands()), ":"));
  if (request == nullptr) remedy += " with kubectl certificate approve. This lists the requests";
  finding.set_remedy(std::move(remedy));
  finding.clear_commands();
  Suggest(finding, request == nullptr ? MakeCommand("kubectl get csr") : Approve(*request));
}

}  // namespace

const Object* Certificates::PendingRequestOf(const Object& machine) {
  std::vector<absl::string_view> dns_names;
  for (const kube::Json& entry : FirstEntries(machine.json["status"]["addresses"])) {
    if (TextOf(entry["type"]) == "InternalDNS") dns_names.push_back(TextOf(entry["address"]));
  }
  if (!requests_) requests_.emplace(scene_.index());
  const Object* request = requests_->NewestFor(
      dns_names, TimeOf(machine.json["metadata"]["creationTimestamp"]), v1::CSR_STATE_PENDING);
  const bool usable = request != nullptr && !request->name.empty() &&
                      !absl::StartsWith(request->name, "-") && !kube::IsMasked(request->name);
  return usable ? request : nullptr;
}

void Certificates::Explain(const Machine& machine) {
  if (!machine.behaviours().approves_certificates) return;
  const Object* request = machine.answer->waiting_for() == v1::WAITING_FOR_CSR_APPROVAL
                              ? PendingRequestOf(*machine.object)
                              : nullptr;
  for (v1::Finding& finding : machine.findings()) Complete(finding, request);
  if (request == nullptr) return;

  const std::optional<absl::Time> made = TimeOf(request->json["metadata"]["creationTimestamp"]);
  v1::Finding& finding = AddFinding(
      machine.findings(), rules::cause::kCsrPending,
      absl::StrCat("The kubelet's certificate request ", Echo(request->name), " is pending",
                   made ? absl::StrCat("; it was made ", Age(*made, scene_.now()), " ago") : "",
                   "."));
  // A kubelet that gets no answer makes a new request every quarter of an hour.
  if (made && scene_.now() - *made < kGrace && !machine.answer->stuck()) {
    finding.set_severity(v1::SEVERITY_NOTE);
  }
  kube::Relate(finding, *request);
  Suggest(finding, Approve(*request));
}

}  // namespace kverdict::causes
