#include "http/explain/explanation.h"

#include <optional>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "base/mutex.h"
#include "base/scratch_arena.h"
#include "codec/json.h"
#include "engine/answer_meter.h"
#include "engine/messages/parsed_size.h"
#include "input/documents.h"
#include "input/input_limits.h"
#include "objects/rules.h"
#include "objects/undeclared_reads.h"
#include "report/text.h"
#include "values/errors.h"
#include "values/time.h"

namespace kverdict::server::http {
namespace {

// In errors, and as the file in which a report says that each subject was read.
constexpr const char* kBody = "body";

// For each byte of an answer's wire form: the answer in memory, and what writing it takes.
constexpr int64_t kMemoryPerJsonByte = 10;
constexpr int64_t kMemoryPerReportByte = 24;

// libxml2 and libxslt set up global state when they are first used.
Mutex html_mutex;

// Whether YAML could take an `&` for an anchor, without which a text cannot grow by copies. It is
// false for most URLs and shell commands, and cautious about UTF-16, whose halves are zeroes.
bool MayHaveAnchors(absl::string_view text) {
  for (size_t at = text.find('&'); at != text.npos && at + 1 < text.size();
       at = text.find('&', at + 1)) {
    const char before = at == 0 ? ' ' : text[at - 1];
    const char after = text[at + 1];
    if ((!absl::ascii_isgraph(before) || absl::StrContains("[{,:?", before)) &&
        (absl::ascii_isalnum(after) || after == '_' || after == '-' || after == '\0')) {
      return true;
    }
  }
  return false;
}

// The text, and the JSON that is made of it in strings that double as they grow.
int64_t BytesToConvert(absl::string_view text) {
  const size_t copies = absl::StartsWith(text, "{") ? 2 : 3;
  return static_cast<int64_t>(copies * text.size() +
                              (MayHaveAnchors(text) ? 2 * cli::kMaxAliasBytes : 0));
}

// Such as an error message that went where the objects should have, which must not pass for a
// cluster with nothing to decide. An empty list is one.
absl::Status RefuseOtherText(const ObjectSet& objects, const v1::DecideObjectsResponse& response) {
  if (!response.results().empty()) return absl::OkStatus();
  const std::vector<KindCount> counts = objects.KindCounts();
  if (counts.size() == 1 && counts[0].kind.group.empty() && counts[0].kind.kind == "Status") {
    return InvalidField(kBody, "is a Status, with which an API server reports a failure");
  }
  const bool is_other_text = absl::c_any_of(response.warnings(), [](const v1::Finding& warning) {
    return warning.rule() == rules::input::kNotAnObject.id ||
           warning.rule() == rules::input::kKindMissing.id;
  });
  if (!counts.empty() || !is_other_text) return absl::OkStatus();
  return InvalidField(kBody,
                      "holds no Kubernetes object; send what kubectl get -o json or yaml prints");
}

}  // namespace

bool IsLight(const Query& query, absl::string_view body) {
  return query.format->name == "json" && !MayHaveAnchors(body);
}

absl::StatusOr<Attempt> Explanation::Answer(std::string& text) {
  KVERDICT_RETURN_IF_ERROR(call_.Abandoned());
  if (!std::exchange(is_prepared_, true)) {
    KVERDICT_RETURN_IF_ERROR(Read());
    KVERDICT_RETURN_IF_ERROR(Prepare());
  }
  const ObjectSet& objects = evidence_.dump.objects;
  ScratchArena arena;
  auto& response = arena.New<v1::DecideObjectsResponse>();
  AnswerMeter meter(call_, static_cast<int64_t>(objects.bytes_held()), &response.results());
  const absl::Status decided =
      objects.Decide(options_, response, [&meter] { return meter.MustStop(); });
  if (absl::IsCancelled(decided)) return meter.WhyStopped();
  KVERDICT_RETURN_IF_ERROR(decided);
  KVERDICT_RETURN_IF_ERROR(meter.Finish());
  KVERDICT_RETURN_IF_ERROR(RefuseOtherText(objects, response));
  AddWhatOnlyTheReaderKnows(response);

  KVERDICT_RETURN_IF_ERROR(
      Hold(static_cast<int64_t>(response.ByteSizeLong()) *
           (query_.format->name == "json" ? kMemoryPerJsonByte : kMemoryPerReportByte)));
  KVERDICT_RETURN_IF_ERROR(Render(response, text));
  KVERDICT_RETURN_IF_ERROR(call_.Abandoned());
  for (const v1::DecisionResult& result : response.results()) call_.Record(OutcomeOf(result));
  for (const v1::Finding& warning : response.warnings()) {
    call_.engine().metrics().CountRule(warning.rule());
  }
  return Attempt::kAnswered;
}

absl::Status Explanation::Read() {
  const int64_t converting = BytesToConvert(body_.view());
  KVERDICT_RETURN_IF_ERROR(Hold(converting));
  const auto body_bytes = static_cast<int64_t>(body_.view().size());
  cli::InputBudget budget;
  DocumentOrigin origin = {
      .name = kBody, .has_distinct_keys = true, .latest_possible_time = cli::LatestPossibleTime()};
  bool is_empty = true;
  absl::Status refusal;  // By a limit, so not to be put down to the body.
  const auto add = [&](std::string json) {
    is_empty = false;
    const auto alias_bytes = static_cast<int64_t>(cli::kMaxInputBytes - budget.left());
    refusal = call_.engine().limits().CheckDumpBytes(body_bytes + alias_bytes);
    if (refusal.ok()) refusal = Hold(converting + EstimateParsedJsonSize(json));
    return refusal.ok() ? evidence_.dump.objects.Add(std::move(json), origin) : refusal;
  };
  const absl::Status read = cli::ForEachDocument(std::move(body_), budget, add, &origin);
  KVERDICT_RETURN_IF_ERROR(refusal);
  KVERDICT_RETURN_IF_ERROR(AtField(kBody, read));
  // A pipe stays empty when kubectl fails.
  if (is_empty)
    return InvalidField(kBody, "is empty; send what kubectl get -o json or yaml prints");
  return Hold(0);
}

absl::Status Explanation::Prepare() {
  options_ = query_.options;
  if (options_.nodes_complete() && evidence_.dump.objects.may_lack_nodes()) {
    options_.set_nodes_complete(false);
    AddFinding(evidence_.warnings, rules::input::kNodesIncomplete,
               "nodes_complete is disregarded: part of the input is missing or in doubt, and it "
               "may have held a Node.");
  }
  absl::StatusOr<cli::EvaluationTime> time = cli::ChooseTime(query_.now, absl::Now(), evidence_);
  if (!time.ok()) return InvalidField("now", ProblemOf(time.status()));
  time_ = *std::move(time);
  absl::StrReplaceAll({{"--now", "as asked"}}, &time_.source);
  SetTimestamp(time_.time, *options_.mutable_now());
  return absl::OkStatus();
}

void Explanation::AddWhatOnlyTheReaderKnows(v1::DecideObjectsResponse& response) {
  for (v1::DecisionResult& result : *response.mutable_results()) {
    if (!result.has_policy_review()) continue;
    if (auto source = evidence_.dump.objects.SourceOf(result.subject())) {
      *result.mutable_policy_review()->mutable_source() = *std::move(source);
    }
  }
  const bool is_timeless =
      options_.decisions_size() == 1 && options_.decisions(0) == v1::DECISION_POLICY;
  for (const v1::Finding& warning : evidence_.warnings) {
    if (!is_timeless || warning.rule() == rules::input::kNodesIncomplete.id) {
      *response.add_warnings() = warning;
    }
  }
}

absl::Status Explanation::Render(const v1::DecideObjectsResponse& response,
                                 std::string& text) const {
  const report::Format& format = *query_.format;
  if (format.name == "json") {
    codec::AppendJson(response, text);
    text += '\n';
    return absl::OkStatus();
  }
  const kube::UndeclaredReads undeclared;
  const report::Circumstances circumstances = {.time = time_.time,
                                               .time_source = time_.source,
                                               .objects = evidence_.dump.objects.KindCounts(),
                                               .filters = options_,
                                               .verbose = query_.verbose,
                                               .sources = &evidence_.dump.objects};
  const report::Report built = BuildReport(response, circumstances, format.for_people);
  const auto render_alone = [&] {
    const MutexLock lock(html_mutex);
    return format.render(built, Terminal());
  };
  absl::StatusOr<std::string> rendered =
      format.name == "html" ? render_alone() : format.render(built, Terminal());
  if (!rendered.ok()) return rendered.status();
  KVERDICT_RETURN_IF_ERROR(undeclared.status());
  text = *std::move(rendered);
  // The other formats hold the warnings themselves, and here there is no standard error.
  if (format.name == "text") text += RenderDiagnostics(built, Terminal());
  return absl::OkStatus();
}

// A small call's memory is bounded by its size, and is not counted.
absl::Status Explanation::Hold(int64_t besides_objects) {
  if (!call_.admission().is_large()) return absl::OkStatus();
  KVERDICT_RETURN_IF_ERROR(call_.Abandoned());
  return call_.admission().Hold(static_cast<int64_t>(evidence_.dump.objects.bytes_held()) +
                                besides_objects);
}

}  // namespace kverdict::server::http
