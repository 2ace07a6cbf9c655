#include "cli/file_evidence.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "base/heap.h"
#include "cli/evaluation_time.h"
#include "cli/insights_layout.h"
#include "input/documents.h"
#include "input/files.h"
#include "input/text.h"
#include "objects/rules.h"
#include "report/sizing/patch_folder.h"
#include "terminal/terminal.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::cli {
namespace {

// Messages cut a long value's end, but that is the part of a path that matters.
std::string ShortName(absl::string_view path) {
  std::string name = Printable(path);
  if (name.size() <= kMaxEchoBytes) return name;
  const size_t slash = name.find('/', name.size() - kMaxEchoBytes + 3);
  return slash == std::string::npos ? name : absl::StrCat("...", name.substr(slash));
}

DocumentOrigin OriginOf(const File& file) {
  DocumentOrigin origin{.name = ShortName(file.name),
                        .may_be_unrelated = !file.named,
                        .has_distinct_keys = true,
                        .latest_possible_time = LatestPossibleTime()};
  AddInsightsPlace(file, origin);
  return origin;
}

void DoubtEverything(absl::string_view reason, Evidence& evidence) {
  evidence.dump.objects.AddDoubt({.reason = std::string(reason),
                                  .remedy = "Repair the file, export it again or leave it out."});
}

// Unless they were added from another export.
void DoubtWhatMustGatherOmits(ObjectSet& objects) {
  constexpr std::array<const char*, 2> kOmitted = {"LimitRange", "ResourceQuota"};
  for (const KindCount& counted : objects.KindCounts()) {
    if (absl::c_linear_search(kOmitted, counted.kind.kind)) return;
  }
  for (const char* kind : kOmitted) {
    objects.AddDoubt({.kind = kind,
                      .reason = "a must-gather holds no LimitRanges or ResourceQuotas",
                      .remedy = "Ask the cluster with kubectl kverdict, or add them: kubectl get "
                                "limitranges,resourcequotas -A -o yaml"});
  }
}

// Not YAML: that is converted whole, and its memory must be given back as it is read.
bool IsLargeJson(absl::string_view text) {
  constexpr size_t kLargeBytes = size_t{8} << 20;
  return text.size() >= kLargeBytes && text.front() == '{';
}

absl::Status AddContent(File& file, InputBudget& budget, Evidence& evidence) {
  if (!file.content.ok()) return file.content.status();
  if (IsTimestampFile(file.name)) {
    evidence.gather_time = std::max(evidence.gather_time, GatherTime(file.content->view()));
    return absl::OkStatus();
  }
  // It would pass for its workload, with nothing but the patched values.
  if (!file.named && report::IsPatchFile(file.content->view())) return absl::OkStatus();
  if (IsLargeJson(file.content->view())) PreferHugePages();
  DocumentOrigin origin = OriginOf(file);
  bool empty = true;
  const auto add = [&](std::string json) {
    empty = false;
    return evidence.dump.objects.Add(std::move(json), origin);
  };
  KVERDICT_RETURN_IF_ERROR(ForEachDocument(*std::move(file.content), budget, add, &origin));
  // A redirect leaves an empty file when kubectl fails.
  if (empty && file.named) {
    AddFinding(evidence.warnings, rules::input::kNotAnObject,
               absl::StrCat(origin.name, " is empty."));
    DoubtEverything(absl::StrCat(origin.name, " is empty"), evidence);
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
  if (!IsInsightsConfigValue(file)) {
    DoubtEverything(absl::StrCat(ShortName(file.name), " could not be read"), evidence);
  }
  return absl::OkStatus();
}

// A compressed file is skipped in a directory, but read if it is named as well.
bool IsReadByName(const File& file, const std::vector<std::string>& paths) {
  if (file.named || !IsCompressedText(file.name)) return false;
  return absl::c_any_of(paths, [&file](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::equivalent(path, file.name, ignored);
  });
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
      return IsReadByName(file, paths) ? absl::OkStatus() : AddFile(file, budget, evidence);
    }));
  }
  if (evidence.gather_time.has_value()) DoubtWhatMustGatherOmits(evidence.dump.objects);
  return absl::OkStatus();
}

}  // namespace kverdict::cli
