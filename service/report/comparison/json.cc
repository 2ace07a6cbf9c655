#include <string>
#include <utility>
#include <vector>

#include "report/comparison/render.h"
#include "values/finding.h"
#include "values/json_writer.h"
#include "values/time.h"

namespace kverdict::report {
namespace {

void WriteTexts(absl::string_view key, const std::vector<std::string>& texts, JsonWriter& json) {
  json.Key(key).BeginArray();
  for (const std::string& text : texts) json.String(text);
  json.End();
}

void WriteSide(absl::string_view key, const Side& side, JsonWriter& json) {
  json.Key(key).BeginObject().Key("name").String(side.name);
  json.Key("time").String(TimeText(side.time)).Key("timeSource").String(side.time_source).End();
}

void WriteNotes(absl::string_view key, const std::vector<Note>& notes, bool with_remedies,
                JsonWriter& json) {
  json.Key(key).BeginArray();
  for (const Note& note : notes) {
    json.BeginObject();
    if (!note.rule.empty()) json.Key("rule").String(note.rule);
    json.Key("severity").String(v1::Severity_Name(note.severity)).Key("message").String(note.text);
    if (with_remedies && !note.remedy.empty()) json.Key("remedy").String(note.remedy);
    if (with_remedies && !note.commands.empty()) {
      json.Key("commands").BeginArray();
      for (const v1::Command& command : note.commands) {
        json.BeginObject().Key("line").String(command.line());
        json.Key("cluster").String(v1::TargetCluster_Name(command.cluster()));
        if (!command.cluster_name().empty()) json.Key("clusterName").String(command.cluster_name());
        json.End();
      }
      json.End();
    }
    json.End();
  }
  json.End();
}

absl::string_view PresenceName(Presence presence) {
  if (presence == Presence::kBoth) return "changed";
  return presence == Presence::kAdded ? "added" : "gone";
}

void WriteChange(const Change& change, JsonWriter& json) {
  const v1::Subject& subject = change.subject;
  json.BeginObject().Key("decision").String(v1::Decision_Name(change.decision->decision));
  json.Key("subject").BeginObject().Key("apiVersion").String(subject.api_version());
  json.Key("kind").String(subject.kind()).Key("namespace").String(subject.namespace_());
  json.Key("name").String(subject.name()).End();
  json.Key("change").String(PresenceName(change.presence));
  json.Key("differences").BeginArray();
  for (const Difference& each : change.differences) {
    json.BeginObject().Key("what").String(each.what).Key("before").String(each.before);
    json.Key("after").String(each.after).End();
  }
  json.End();
  WriteNotes("newFindings", change.new_findings, true, json);
  WriteNotes("resolvedFindings", change.resolved_findings, false, json);
  json.End();
}

}  // namespace

std::string ComparisonJson(const Report& report) {
  const Comparison& comparison = *report.comparison;
  JsonWriter json(JsonWriter::Layout::kIndented);
  json.BeginObject().Key("hypothetical").Raw(comparison.hypothetical ? "true" : "false");
  WriteTexts("assumptions", comparison.assumptions, json);
  WriteSide("before", comparison.before, json);
  WriteSide("after", comparison.after, json);
  json.Key("steps").BeginArray();
  for (const Step& step : comparison.steps) {
    json.BeginObject().Key("time").String(TimeText(step.time)).Key("title").String(step.title);
    WriteTexts("summary", step.summary, json);
    json.Key("changes").BeginArray();
    for (const Change& change : step.changes) WriteChange(change, json);
    json.End().End();
  }
  json.End();
  WriteTexts("caveats", comparison.caveats, json);
  WriteNotes("inputWarnings", report.warnings, !comparison.hypothetical, json);
  return std::move(json).Take() + "\n";
}

}  // namespace kverdict::report
