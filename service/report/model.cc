#include "report/model.h"

#include <algorithm>
#include <array>
#include <deque>
#include <iterator>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "decisions/registry.h"
#include "library/catalogue.h"
#include "report/comparison/render.h"
#include "report/inventory.h"
#include "report/stories.h"

namespace kverdict::report {
namespace {

bool LacksEvidence(const v1::Error& error) {
  return error.code() == static_cast<int>(absl::StatusCode::kFailedPrecondition);
}

decisions::Summary SummarizeError(const v1::Error& error) {
  // What fetches missing evidence is listed once, after all the tables.
  const bool lacking = LacksEvidence(error);
  return {{{{"no answer", decisions::Tone::kBad}}},
          {{.label = lacking ? "Missing evidence" : "Invalid",
            .text = error.message(),
            .severity = v1::SEVERITY_ERROR,
            .remedy = lacking ? "" : error.remedy()}}};
}

Row RowOf(const decisions::Descriptor& decision, const v1::DecisionResult& result, bool verbose) {
  if (result.has_error()) return {&result, "", v1::SEVERITY_ERROR, SummarizeError(result.error())};
  Row row = {&result, "", decisions::SeverityOf(result),
             decision.Summarize(decision.AnswerIn(result), verbose)};
  if (!verbose) std::erase_if(row.summary.notes, IsQuiet);
  return row;
}

enum Standing : uint8_t { kUnanswered, kToLookAt, kRemarkedOn, kUnremarkable };

Standing StandingOf(const Row& row) {
  if (row.result->has_error()) return kUnanswered;
  if (row.severity >= v1::SEVERITY_WARNING) return kToLookAt;
  return std::ranges::all_of(row.summary.notes, IsQuiet) ? kUnremarkable : kRemarkedOn;
}

std::string Tally(const decisions::Descriptor& decision, const std::vector<Row>& rows,
                  ptrdiff_t unanswered, ptrdiff_t problems) {
  const auto unjudged = std::ranges::count_if(rows, [&decision](const Row& row) {
    return !row.result->has_error() &&
           decision.OutcomeOf(decision.AnswerIn(*row.result)) == "unjudged";
  });
  const auto fine = std::ssize(rows) - problems - unanswered - unjudged;
  std::vector<std::string> parts;
  if (unanswered > 0) parts.push_back(absl::StrCat(unanswered, " without an answer"));
  if (problems > 0) parts.push_back(absl::StrCat(problems, " to look at"));
  if (unjudged > 0) parts.push_back(absl::StrCat(unjudged, " not judged"));
  if (fine > 0) parts.push_back(absl::StrCat(fine, " fine"));
  return absl::StrJoin(parts, ", ");
}

Row NamedRowOf(const decisions::Descriptor& decision, const v1::DecisionResult& result,
               bool shows_namespace, const Circumstances& circumstances) {
  Row row = RowOf(decision, result, circumstances.verbose);
  const v1::Subject& subject = result.subject();
  const bool qualified = shows_namespace && !subject.namespace_().empty();
  const bool among_machines = result.has_machine_phase() && subject.kind() != "Machine";
  const bool kinded = decision.traits().shows_kinds || among_machines;
  if (qualified) absl::StrAppend(&row.name, subject.namespace_(), "/");
  if (kinded) absl::StrAppend(&row.name, subject.kind(), "/");
  row.name += subject.name();
  row.sources = circumstances.sources;
  return row;
}

void AddSection(const decisions::Descriptor& decision, Report& report) {
  const decisions::Traits& traits = decision.traits();
  std::vector<const v1::DecisionResult*> results;
  for (const v1::DecisionResult& result : report.response->results()) {
    if (result.decision() == traits.decision) results.push_back(&result);
  }
  if (results.empty()) return;

  const std::string& first_namespace = results.front()->subject().namespace_();
  Section section = {.decision = &traits};
  section.shows_namespaces = std::ranges::any_of(results, [&](const v1::DecisionResult* result) {
    return result->subject().namespace_() != first_namespace;
  });
  std::array<std::deque<Row>, kUnremarkable + 1> by_standing;
  for (const v1::DecisionResult* result : results) {
    Row row = NamedRowOf(decision, *result, section.shows_namespaces, *report.circumstances);
    const Standing standing = StandingOf(row);
    by_standing[standing].push_back(std::move(row));
  }
  const auto unanswered = std::ssize(by_standing[kUnanswered]);
  const auto problems = std::ssize(by_standing[kToLookAt]);
  section.rows.reserve(results.size());
  for (std::deque<Row>& rows : by_standing) {
    std::ranges::move(rows, std::back_inserter(section.rows));
  }
  const bool names_namespace = !section.shows_namespaces && !first_namespace.empty();
  section.title = absl::StrCat(traits.title, names_namespace ? " in " + first_namespace : "");
  section.tally = Tally(decision, section.rows, unanswered, problems);
  report.sections.push_back(std::move(section));
}

void AddFetchSteps(Report& report) {
  std::set<absl::string_view> seen;
  for (const v1::DecisionResult& result : report.response->results()) {
    const v1::Error& error = result.error();
    if (!LacksEvidence(error)) continue;
    for (const v1::Command& command : error.commands()) {
      if (seen.insert(command.line()).second) report.fetch_commands.push_back(command);
    }
    // The remedy repeats the commands, a line each.
    for (const absl::string_view line : absl::StrSplit(error.remedy(), '\n', absl::SkipEmpty())) {
      if (seen.insert(line).second) report.fetch_advice.emplace_back(line);
    }
  }
}

}  // namespace

bool IsQuiet(const Note& note) {
  if (note.severity != v1::SEVERITY_NOTE) return false;
  const Rule* rule = rules::FindRule(note.rule);
  return rule != nullptr && rule->quiet;
}

std::string PlaceOf(const v1::Command& command) {
  const std::string name = command.cluster_name().empty() ? "" : " " + command.cluster_name();
  if (command.cluster() == v1::TARGET_CLUSTER_WORKLOAD) return "in the workload cluster" + name;
  if (command.cluster() == v1::TARGET_CLUSTER_SEED) return "in the seed" + name;
  return command.cluster() == v1::TARGET_CLUSTER_UNSPECIFIED ? "on the machine's host" : "";
}

Report BuildReport(const v1::DecideObjectsResponse& response, const Circumstances& circumstances,
                   bool for_people) {
  Report report = {&response, &circumstances, ObjectsRead(circumstances)};
  if (for_people) {
    for (const decisions::Descriptor* decision : decisions::All()) AddSection(*decision, report);
    AddStories(report);
    report.totals = TotalsOf(response, circumstances.verbose);
    AddFetchSteps(report);
  }
  for (const v1::Finding& warning : response.warnings()) {
    report.warnings.push_back(decisions::NoteOf(warning));
  }
  report.hints = circumstances.hints;
  if (response.results().empty()) report.emptiness = ExplainEmptiness(circumstances);
  return report;
}

Report BuildReport(const Comparison& comparison, const v1::DecideObjectsResponse& response,
                   const Circumstances& circumstances) {
  Report report = BuildReport(response, circumstances, /*for_people=*/false);
  report.comparison = &comparison;
  report.emptiness.reset();
  if (!comparison.hypothetical) return report;
  for (Note& warning : report.warnings) {
    if (!warning.commands.empty()) warning.remedy.clear();
    warning.commands.clear();
  }
  return report;
}

}  // namespace kverdict::report
