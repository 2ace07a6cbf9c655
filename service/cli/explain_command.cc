#include <unistd.h>

#include <string>

#include "cli/commands.h"
#include "cli/inquiry/inquiry.h"
#include "report/sizing/patch_folder.h"
#include "terminal/exit_status.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

absl::Status GatherAndDecide(Inquiry& inquiry, v1::DecideObjectsResponse& response) {
  Progress progress;
  KVERDICT_RETURN_IF_ERROR(inquiry.Gather(progress));
  KVERDICT_RETURN_IF_ERROR(inquiry.Decide(inquiry.evidence(), inquiry.time().time, response));
  inquiry.Finish(response);
  return absl::OkStatus();
}

absl::Status WritePatches(const std::string& folder, const v1::DecideObjectsResponse& response,
                          const ObjectSet& objects) {
  if (folder.empty()) return absl::OkStatus();
  const absl::StatusOr<report::PatchFiles> files = report::RenderPatchFiles(response, objects);
  if (!files.ok()) return files.status();
  const absl::StatusOr<std::string> done = report::WritePatchFolder(folder, *files);
  if (done.ok()) PrintDiagnostic("\n" + Terminal::Of(STDERR_FILENO).Paragraph(0, *done));
  return done.status();
}

int Run(const ExplainOptions& options, const ClusterOptions* cluster) {
  Inquiry inquiry(options, cluster);
  // The process ends after this, and freeing a large answer piece by piece takes a twentieth of it.
  static v1::DecideObjectsResponse& response = *new v1::DecideObjectsResponse;
  absl::Status status = inquiry.CheckFlags();
  if (status.ok()) status = GatherAndDecide(inquiry, response);
  if (status.ok()) status = inquiry.Print(response);
  if (status.ok()) {
    status = AtField("--write-patches", WritePatches(options.write_patches, response,
                                                     inquiry.evidence().dump.objects));
  }
  if (!status.ok()) return Fail(status);
  const std::string reason = inquiry.fail_on().Reason(response);
  if (reason.empty()) return ExitStatusOf(response.results());
  PrintError(reason);
  return kExitRuleFired;
}

}  // namespace

int Explain(const ExplainOptions& options) { return Run(options, nullptr); }

int ExplainCluster(const ExplainOptions& options, const ClusterOptions& cluster) {
  return Run(options, &cluster);
}

}  // namespace kverdict::cli
