#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cli/commands.h"
#include "cli/compare/exit_status.h"
#include "cli/inquiry/inquiry.h"
#include "input/files.h"
#include "report/comparison/compare.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

// One of the two dumps, decided at its own time.
class Side {
 public:
  Side(ExplainOptions options, const std::string& path)
      : options_(std::move(options)), inquiry_(options_, nullptr) {
    options_.files = {path};
    options_.all_subjects = true;
    inquiry_.PreferOwnTime();
  }
  Side(const Side&) = delete;
  Side& operator=(const Side&) = delete;

  absl::Status Decide() {
    KVERDICT_RETURN_IF_ERROR(inquiry_.CheckFlags());
    Progress progress;
    KVERDICT_RETURN_IF_ERROR(inquiry_.Gather(progress));
    KVERDICT_RETURN_IF_ERROR(inquiry_.Decide(inquiry_.evidence(), inquiry_.time().time, response_));
    inquiry_.Finish(response_);
    return absl::OkStatus();
  }

  report::Side side() const {
    return {Printable(DisplayName(options_.files.front())), inquiry_.time().time,
            inquiry_.time().source};
  }
  const Inquiry& inquiry() const { return inquiry_; }
  const v1::DecideObjectsResponse& response() const { return response_; }

 private:
  ExplainOptions options_;
  Inquiry inquiry_;
  v1::DecideObjectsResponse response_;
};

void AddRemarks(absl::string_view label, const Side& dump, report::Comparison& comparison,
                v1::DecideObjectsResponse& remarks) {
  if (dump.response().results().empty()) {
    comparison.caveats.push_back(absl::StrCat(label, " has no subject."));
  }
  for (const v1::Finding& warning : dump.response().warnings()) {
    v1::Finding& copy = *remarks.add_warnings();
    copy = warning;
    copy.set_message(absl::StrCat(label, ": ", warning.message()));
  }
}

}  // namespace

int Diff(const ExplainOptions& options, const DiffOptions& paths) {
  if (paths.old_path == "-" && paths.new_path == "-") {
    return Fail(absl::InvalidArgumentError("only one of OLD and NEW can be standard input"));
  }
  Side before(options, paths.old_path);
  Side after(options, paths.new_path);
  absl::Status status = before.Decide();
  if (status.ok()) status = after.Decide();
  if (!status.ok()) return Fail(status);

  report::Comparison comparison;
  comparison.before = before.side();
  comparison.after = after.side();
  report::Step& step = comparison.steps.emplace_back(
      report::Compare(report::DigestsOf(before.response()), report::DigestsOf(after.response()),
                      after.inquiry().evidence().dump.objects, false));
  step.time = comparison.after.time;
  step.title = "Changes";
  if (comparison.after.time < comparison.before.time) {
    comparison.caveats.emplace_back("The new dump is judged at an earlier time than the old one.");
  }
  report::AddCaveatOnUnanswered(after.response(), comparison);
  v1::DecideObjectsResponse remarks;
  AddRemarks("The old dump", before, comparison, remarks);
  AddRemarks("The new dump", after, comparison, remarks);
  status = after.inquiry().Print(remarks, &comparison);
  if (!status.ok()) return Fail(status);
  return ExitStatusOf(comparison, after.response(), after.inquiry().fail_on());
}

}  // namespace kverdict::cli
