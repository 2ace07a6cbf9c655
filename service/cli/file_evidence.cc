#include "cli/file_evidence.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "cli/evaluation_time.h"
#include "cli/input/documents.h"
#include "cli/input/files.h"
#include "cli/input/text.h"
#include "cli/output/terminal.h"
#include "rules/input.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::cli {
namespace {

// An Insights archive leaves out the kind of what lies in config/FOLDER/[NAMESPACE/]NAME.json.
struct InsightsFolder {
  absl::string_view folder;
  bool namespaced;
  const char* api_version;
  const char* kind;
};

constexpr std::array<InsightsFolder, 4> kInsightsFolders = {{
    {"node", false, "v1", "Node"},
    {"pod", true, "v1", "Pod"},
    {"machines", true, "machine.openshift.io/v1beta1", "Machine"},
    {"machinehealthchecks", true, "machine.openshift.io/v1beta1", "MachineHealthCheck"},
}};

// Messages cut a long value's end, but that is the part of a path that matters.
std::string ShortName(absl::string_view path) {
  std::string name = Printable(path);
  if (name.size() <= kMaxEchoBytes) return name;
  const size_t slash = name.find('/', name.size() - kMaxEchoBytes + 3);
  return slash == std::string::npos ? name : absl::StrCat("...", name.substr(slash));
}

DocumentOrigin OriginOf(const File& file) {
  DocumentOrigin origin{.name = ShortName(file.name), .may_be_unrelated = !file.named};
  const std::vector<absl::string_view> steps = absl::StrSplit(file.name, '/', absl::SkipEmpty());
  for (const InsightsFolder& place : kInsightsFolders) {
    const size_t depth = place.namespaced ? 4 : 3;
    if (steps.size() >= depth && steps[steps.size() - depth] == "config" &&
        steps[steps.size() - depth + 1] == place.folder) {
      origin.api_version = place.api_version;
      origin.kind = place.kind;
    }
  }
  return origin;
}

absl::Status AddContent(File& file, InputBudget& budget, Evidence& evidence) {
  if (!file.content.ok()) return file.content.status();
  if (IsTimestampFile(file.name)) {
    evidence.gather_time = std::max(evidence.gather_time, GatherTime(file.content->view()));
    return absl::OkStatus();
  }
  const DocumentOrigin origin = OriginOf(file);
  bool empty = true;
  KVERDICT_RETURN_IF_ERROR(ForEachDocument(*std::move(file.content), budget, [&](std::string json) {
    empty = false;
    return evidence.dump.objects.Add(std::move(json), origin);
  }));
  // A redirect leaves an empty file when kubectl fails.
  if (empty && file.named) {
    AddFinding(evidence.warnings, rules::input::kNotAnObject,
               absl::StrCat(origin.name, " is empty."));
    evidence.skipped_a_file = true;
  }
  return absl::OkStatus();
}

absl::Status AddFile(File& file, InputBudget& budget, Evidence& evidence) {
  const absl::Status status = AddContent(file, budget, evidence);
  if (status.ok() || file.named || absl::IsResourceExhausted(status)) {
    return InFile(file.name, status);
  }
  AddFinding(evidence.warnings, rules::input::kUnreadableFile,
             absl::StrCat("Skipped ", ShortName(file.name), ": ", status.message()));
  evidence.skipped_a_file = true;
  return absl::OkStatus();
}

}  // namespace

absl::Status GatherFiles(const std::vector<std::string>& paths, Progress& progress,
                         Evidence& evidence) {
  InputBudget budget;
  for (const std::string& path : paths) {
    const std::string name = DisplayName(path);
    long long count = 0;
    progress.Set(absl::StrCat("reading ", name));
    KVERDICT_RETURN_IF_ERROR(ReadFiles(path, budget, [&](File file) {
      if (!file.named) progress.Set(absl::StrCat("reading file ", ++count, " of ", name));
      return AddFile(file, budget, evidence);
    }));
  }
  return absl::OkStatus();
}

}  // namespace kverdict::cli
