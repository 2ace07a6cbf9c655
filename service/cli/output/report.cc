#include "cli/output/report.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "cli/decisions.h"
#include "cli/output/answer_rows.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::cli {
namespace {

constexpr size_t kOtherKindsListed = 30;

bool IsRead(const KindCount& counted) { return !counted.kind.resource.empty(); }

bool BringsAnySubjects(const KindCount& counted) {
  return IsRead(counted) && std::ranges::any_of(kDecisions, [&counted](const DecisionInfo& info) {
           return BringsSubjects(info.decision, counted.kind);
         });
}

std::string CountText(const KindCount& counted) {
  const std::string& kind = counted.kind.kind;
  return absl::EndsWith(kind, "s") ? absl::StrCat(counted.count, " ", kind)
                                   : Counted(counted.count, kind);
}

// "6 Machines" and so on: first the kinds that bring subjects, then the Nodes.
std::vector<std::string> ObjectsRead(const Evidence& evidence) {
  std::vector<KindCount> counts = evidence.dump.objects.KindCounts();
  std::erase_if(counts, std::not_fn(IsRead));
  std::ranges::stable_sort(counts, {}, [](const KindCount& counted) {
    return BringsAnySubjects(counted) ? 0 : counted.kind.kind == "Node" ? 1 : 2;
  });
  std::vector<std::string> parts;
  for (const KindCount& counted : counts) {
    const auto namesake = [&](const KindCount& other) {
      return other.kind.kind == counted.kind.kind;
    };
    const bool ambiguous =
        !counted.kind.group.empty() && std::ranges::count_if(counts, namesake) > 1;
    parts.push_back(CountText(counted) + (ambiguous ? " of " + counted.kind.group : ""));
  }
  if (evidence.workload_dump.has_value()) {
    for (const KindCount& counted : evidence.workload_dump->objects.KindCounts()) {
      if (counted.kind.kind != "Node" || !IsRead(counted)) continue;
      parts.push_back(absl::StrCat(CountText(counted), " of the workload cluster"));
    }
  }
  if (parts.empty()) parts.emplace_back("no object that a decision reads");
  return parts;
}

std::vector<std::string> OtherKinds(const Evidence& evidence) {
  std::vector<std::string> kinds;
  for (const KindCount& counted : evidence.dump.objects.KindCounts()) {
    if (IsRead(counted)) continue;
    const ObjectKind& kind = counted.kind;
    kinds.push_back(absl::StrCat(Echo(kind.kind), kind.group.empty() ? "" : ".", Echo(kind.group)));
  }
  if (kinds.size() > kOtherKindsListed) {
    kinds[kOtherKindsListed] = absl::StrCat("and ", kinds.size() - kOtherKindsListed, " more");
    kinds.resize(kOtherKindsListed + 1);
  }
  return kinds;
}

std::string Tally(const std::vector<RatedRow>& rows) {
  std::map<Concern, size_t> counts;
  for (const RatedRow& rated : rows) ++counts[rated.concern];
  const size_t problems = counts[Concern::kProblem];
  const size_t unanswered = counts[Concern::kNoAnswer];
  const size_t fine = rows.size() - problems - unanswered;
  std::vector<std::string> parts;
  if (unanswered > 0) parts.push_back(absl::StrCat(unanswered, " without an answer"));
  if (problems > 0) parts.push_back(absl::StrCat(problems, " to look at"));
  if (fine > 0) parts.push_back(absl::StrCat(fine, " fine"));
  return absl::StrJoin(parts, ", ");
}

std::string Section(const DecisionInfo& info, const v1::DecideObjectsResponse& response,
                    bool verbose, const Terminal& terminal) {
  std::vector<const v1::DecisionResult*> results;
  std::set<absl::string_view> namespaces;
  for (const v1::DecisionResult& result : response.results()) {
    if (result.decision() != info.decision) continue;
    results.push_back(&result);
    namespaces.insert(result.subject().namespace_());
  }
  if (results.empty()) return "";

  const bool one_namespace = namespaces.size() == 1;
  std::vector<RatedRow> rows;
  for (const v1::DecisionResult* result : results) {
    const v1::Subject& subject = result->subject();
    std::string& name = rows.emplace_back(ToRow(*result, verbose)).row.name;
    if (!one_namespace && !subject.namespace_().empty()) name = subject.namespace_() + "/";
    if (info.decision == v1::DECISION_RESTRICTIONS) name += subject.kind() + "/";
    name += subject.name();
  }
  std::ranges::stable_sort(rows, {}, &RatedRow::concern);

  const absl::string_view only = one_namespace ? *namespaces.begin() : "";
  const std::string title = absl::StrCat(info.title, only.empty() ? "" : " in ", only, ":");
  const std::string heading = terminal.Paragraph(0, title, Ink::kBold, Tally(rows));
  Table table = EmptyTable(info.decision);
  if (!one_namespace) table.headings.front() = "NAMESPACE/NAME";
  for (RatedRow& rated : rows) table.rows.push_back(std::move(rated.row));
  return absl::StrCat("\n", heading, Render(table, terminal));
}

std::string MissingEvidence(const v1::DecideObjectsResponse& response, const Terminal& terminal) {
  std::set<absl::string_view> seen;
  std::string out;
  for (const v1::DecisionResult& result : response.results()) {
    const v1::Error& error = result.error();
    if (!LacksEvidence(error)) continue;
    for (const absl::string_view step : absl::StrSplit(error.remedy(), '\n', absl::SkipEmpty())) {
      if (!seen.insert(step).second) continue;
      out +=
          absl::StartsWith(step, "kubectl ") ? terminal.Command(2, step) : terminal.Remedy(2, step);
    }
  }
  if (out.empty()) return out;
  return absl::StrCat("\n",
                      terminal.Paragraph(0, "To fetch the missing evidence", Ink::kBold,
                                         "(save it, and add it with -f):"),
                      out);
}

}  // namespace

std::string Headline(const EvaluationTime& time, const Evidence& evidence,
                     const Terminal& terminal) {
  const std::string scope = evidence.live_scope.empty() ? "" : ", in " + evidence.live_scope;
  return terminal.List(
      0, absl::StrCat("As of ", TimeText(time.time), " (", time.source, ")", scope, ":"),
      ObjectsRead(evidence));
}

std::string Tables(const v1::DecideObjectsResponse& response, bool verbose,
                   const Terminal& terminal) {
  std::string out;
  for (const DecisionInfo& info : kDecisions) out += Section(info, response, verbose, terminal);
  return out + MissingEvidence(response, terminal);
}

std::string Warnings(const v1::DecideObjectsResponse& response, const Terminal& terminal) {
  std::string out = response.warnings().empty() ? "" : "\n";
  for (int i = 0; i < response.warnings_size(); ++i) {
    const v1::Finding& warning = response.warnings(i);
    out += terminal.Paragraph(0, absl::StrCat("Warning ", warning.rule(), ":"), Ink::kYellow,
                              warning.message());
    // Once for a run of warnings that share it.
    if (i + 1 == response.warnings_size() ||
        response.warnings(i + 1).remedy() != warning.remedy()) {
      out += terminal.Remedy(2, warning.remedy());
    }
  }
  return out;
}

std::string WorkloadClusterHint(const v1::DecideObjectsResponse& response, const Evidence& evidence,
                                const Terminal& terminal) {
  const auto lacks_nodes = [](const v1::DecisionResult& result) {
    return IsOfClusterApi(result.subject()) &&
           (LacksEvidence(result.error()) || result.remediation().advisory());
  };
  if (evidence.live_scope.empty() || evidence.workload_dump.has_value() ||
      std::none_of(response.results().begin(), response.results().end(), lacks_nodes)) {
    return "";
  }
  return "\n" + terminal.Paragraph(0, "Hint:", Ink::kBold,
                                   "Cluster API's Nodes are in the workload cluster. To read them, "
                                   "add --workload-kubeconfig FILE.");
}

std::string NoSubject(const v1::DecideObjectsRequest& filters, const Evidence& evidence,
                      const Terminal& terminal) {
  std::string out =
      "\n" + terminal.Paragraph(0, "Nothing to decide:", Ink::kRed, "the input has no subject.");
  const auto add = [&](absl::string_view label, absl::string_view text) {
    if (!text.empty()) out += terminal.Paragraph(2, label, Ink::kBold, text);
  };
  out += terminal.List(2, "Found:", ObjectsRead(evidence));
  if (const std::vector<std::string> others = OtherKinds(evidence); !others.empty()) {
    out += terminal.List(2, "Skipped, as no decision reads them:", others);
  }
  add("Subjects were looked for only in the namespace:", absl::StrJoin(filters.namespaces(), ", "));
  add("Subjects were looked for only by the name:", absl::StrJoin(filters.names(), ", "));
  for (const DecisionInfo& info : kDecisions) {
    if (IsWanted(info.decision, filters)) add(absl::StrCat(info.name, " needs"), info.subjects);
  }
  for (const KindCount& counted : evidence.dump.objects.KindCounts()) {
    if (counted.kind.kind != "ClusterClass" || counted.kind.group != "cluster.x-k8s.io") continue;
    add("Note:",
        "The health checks inside a ClusterClass are not evaluated. Export the "
        "MachineHealthChecks that the cluster made from it.");
  }
  return out;
}

}  // namespace kverdict::cli
