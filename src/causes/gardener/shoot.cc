#include "causes/gardener/shoot.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/quote.h"
#include "causes/rules.h"
#include "values/text.h"

namespace kverdict::causes::gardener {
namespace {

using kube::Json;

constexpr size_t kMaxQuotes = 3;

std::string Listed(std::vector<std::string> quotes) {
  const size_t count = quotes.size();
  if (count > kMaxQuotes) {
    quotes.resize(kMaxQuotes);
    quotes.push_back(absl::StrCat("and ", count - kMaxQuotes, " more"));
  }
  return absl::StrJoin(quotes, "; ");
}

std::string QuoteError(const Json& error, absl::Time now) {
  std::vector<std::string> details;
  for (const Json& code : FirstEntries(error["codes"]).subspan(0, kMaxQuotes)) {
    details.push_back(OneLine(Echo(TextOf(code))));
  }
  if (const auto time = TimeOf(error["lastUpdateTime"]))
    details.push_back(Age(*time, now) + " ago");
  return absl::StrCat(QuoteText(TextOf(error["description"])),
                      details.empty() ? "" : absl::StrCat(" (", absl::StrJoin(details, ", "), ")"));
}

void QuoteErrors(const Json& status, absl::Time now, Findings& findings) {
  const Json& operation = status["lastOperation"];
  const absl::string_view state = TextOf(operation["state"]);
  std::vector<std::string> quotes;
  for (const Json& error : FirstEntries(status["lastErrors"])) {
    if (!TextOf(error["description"]).empty()) quotes.push_back(QuoteError(error, now));
  }
  if (quotes.empty() && (state == "Error" || state == "Failed") &&
      !TextOf(operation["description"]).empty()) {
    quotes.push_back(QuoteError(operation, now));
  }
  if (quotes.empty()) return;
  v1::Finding& finding = AddFinding(
      findings, rules::cause::kShootError,
      absl::StrCat("Gardener reports ", Listed(std::move(quotes)), "."),
      state == "Failed" ? "Mend that, then annotate the Shoot with gardener.cloud/operation=retry: "
                          "Gardener has given up."
                        : "Mend that; Gardener keeps trying.");
  if (state == "Succeeded") finding.set_severity(v1::SEVERITY_NOTE);
}

void QuoteConditions(const Json& shoot, absl::Time now, Findings& findings) {
  const Json& hibernation = shoot["spec"]["hibernation"];
  const bool hibernates =
      hibernation["enabled"].text() == "true" || !hibernation["schedules"].children().empty();
  std::vector<std::string> quotes;
  bool matters = false;
  bool keeps_awake = false;
  for (const absl::string_view list : {"constraints", "conditions"}) {
    for (const Json& entry : FirstEntries(shoot["status"][list])) {
      if (TextOf(entry["status"]) != "False") continue;
      const Condition condition = ReadCondition(entry);
      if (!IsBad(condition)) continue;
      quotes.push_back(Quote(condition, now));
      const bool about_sleep = condition.type == "HibernationPossible";
      keeps_awake = keeps_awake || (about_sleep && hibernates);
      matters = matters || (about_sleep ? hibernates : HasLasted(condition, kGrace, now));
    }
  }
  if (quotes.empty()) return;
  v1::Finding& finding =
      AddFinding(findings, rules::cause::kShootCondition,
                 absl::StrCat(keeps_awake ? "It cannot hibernate. " : "", "Gardener reports ",
                              Listed(std::move(quotes)), "."));
  if (!matters) finding.set_severity(v1::SEVERITY_NOTE);
}

}  // namespace

void QuoteShoot(const Json& shoot, absl::Time now, Findings& findings) {
  QuoteErrors(shoot["status"], now, findings);
  QuoteConditions(shoot, now, findings);
}

}  // namespace kverdict::causes::gardener
