#include "decisions/policy/summary.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "decisions/policy/rules.h"

namespace kverdict::policy {
namespace {

using decisions::Cell;
using decisions::Tone;

constexpr int kPoolsListed = 10;

Cell Verdict(const v1::PolicyReview& review) {
  const std::string outcome(Outcome(review));
  if (outcome == "broken") return {outcome, Tone::kBad};
  if (outcome == "doubtful") return {outcome, Tone::kDoubtful};
  const bool vouches = outcome == "sound" && !review.pools().empty();
  return {outcome, vouches ? Tone::kGood : Tone::kPlain};
}

Cell Number(bool known, int value) { return {known ? absl::StrCat(value) : ""}; }

}  // namespace

absl::string_view Outcome(const v1::PolicyReview& review) {
  absl::string_view outcome = "sound";
  for (const v1::Finding& finding : review.findings()) {
    if (finding.severity() == v1::SEVERITY_ERROR) return "broken";
    if (finding.severity() == v1::SEVERITY_WARNING) outcome = "doubtful";
    if (outcome == "sound" && finding.rule() == rules::policy::kNotJudged.id) outcome = "unjudged";
  }
  return outcome;
}

std::vector<absl::string_view> Headings() {
  return {"Verdict", "Pool", "Size", "Limit", "Remediates"};
}

decisions::Summary Summarize(const v1::PolicyReview& review, bool verbose) {
  decisions::Summary summary;
  const Cell verdict = Verdict(review);
  const int listed = verbose ? review.pools_size() : std::min(review.pools_size(), kPoolsListed);
  for (int i = 0; i < listed; ++i) {
    const v1::PolicyPool& pool = review.pools(i);
    Cell remediates = Number(pool.has_remediates(), pool.remediates());
    if (pool.has_remediates() && pool.remediates() == 0) remediates.tone = Tone::kBad;
    // The verdict is the subject's, not each pool's.
    summary.lines.push_back({i == 0 ? verdict : Cell{" "}, Cell{pool.name()},
                             Number(pool.has_size(), pool.size()),
                             Number(pool.has_limit(), pool.limit()), remediates});
  }
  if (listed == 0) summary.lines.push_back({verdict});
  if (listed < review.pools_size()) {
    summary.notes.push_back(
        {.text = absl::StrCat("... and ", review.pools_size() - listed, " more; -v lists all.")});
  }
  AddNotes(review.findings(), summary);
  return summary;
}

}  // namespace kverdict::policy
