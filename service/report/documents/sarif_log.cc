#include "report/documents/sarif_log.h"

#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/version.h"
#include "library/catalogue.h"
#include "terminal/terminal.h"
#include "values/json_writer.h"

namespace kverdict::report::sarif {
namespace {

constexpr absl::string_view kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// In a message, braces are placeholders and [a](b) is a link.
std::string Literal(absl::string_view text) {
  std::string doubled = absl::StrReplaceAll(Printable(text), {{"{", "{{"}, {"}", "}}"}});
  if (!absl::StrContains(doubled, "](")) return doubled;
  return absl::StrReplaceAll(doubled, {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}});
}

std::string UriOf(absl::string_view path) {
  while (absl::ConsumePrefix(&path, "./")) {
  }
  std::string uri = absl::StartsWith(path, "/") ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    if (absl::ascii_isalnum(byte) || absl::StrContains("/-._~", c)) {
      uri += c;
    } else {
      absl::StrAppendFormat(&uri, "%%%02X", byte);
    }
  }
  return uri;
}

std::string NameOf(const v1::Subject& subject) {
  return absl::StrCat(subject.kind(), " ", subject.namespace_(),
                      subject.namespace_().empty() ? "" : "/", subject.name());
}

std::string MessageOf(const Entry& entry) {
  const Note& note = entry.note;
  std::string text = entry.lead;
  if (entry.subject != nullptr) absl::StrAppend(&text, NameOf(*entry.subject), ": ");
  if (!note.label.empty() && note.label != note.rule) absl::StrAppend(&text, note.label, ": ");
  absl::StrAppend(&text, note.text, note.remedy.empty() ? "" : " Remedy: ", note.remedy);
  std::string message = Literal(text);
  for (const std::string& line : ScriptOf(note.commands)) {
    absl::StrAppend(&message, "\n", Literal(line));
  }
  return message;
}

absl::string_view LevelOf(v1::Severity severity) {
  return severity == v1::SEVERITY_UNSPECIFIED ? "note" : SeverityWord(severity);
}

void WriteText(absl::string_view key, absl::string_view text, JsonWriter& json) {
  json.Key(key).BeginObject().Key("text").String(text).End();
}

void WriteRule(absl::string_view id, JsonWriter& json) {
  json.BeginObject().Key("id").String(Printable(id));
  // A newer server may fire a rule that this release does not know.
  if (const Rule* rule = rules::FindRule(id); rule != nullptr) {
    WriteText("shortDescription", Literal(rule->summary), json);
    WriteText("fullDescription", Literal(rule->summary), json);
    std::string help = Literal(rule->remedy.empty() ? rule->summary : rule->remedy);
    if (!rule->command.empty()) absl::StrAppend(&help, "\n", Literal(rule->command));
    WriteText("help", help, json);
    json.Key("defaultConfiguration").BeginObject();
    json.Key("level").String(LevelOf(rule->severity)).End();
  }
  json.End();
}

void WriteTool(const Log& log, JsonWriter& json) {
  std::set<absl::string_view> ids;
  for (const Entry& entry : log.results) ids.insert(entry.note.rule);
  json.Key("tool").BeginObject().Key("driver").BeginObject();
  json.Key("name").String("kverdict").Key("version").String(service::Version());
  json.Key("rules").BeginArray();
  for (const absl::string_view id : ids) WriteRule(id, json);
  json.End().End().End();
}

void WriteBody(const Entry& entry, JsonWriter& json) {
  json.Key("level").String(LevelOf(entry.note.severity));
  WriteText("message", MessageOf(entry), json);
  if (entry.subject == nullptr) return;
  json.Key("locations").BeginArray().BeginObject();
  if (entry.source.has_value()) {
    json.Key("physicalLocation").BeginObject();
    json.Key("artifactLocation").BeginObject().Key("uri").String(UriOf(entry.source->file())).End();
    if (entry.source->line() > 0) {
      json.Key("region").BeginObject().Key("startLine").Number(entry.source->line()).End();
    }
    json.End();
  }
  json.Key("logicalLocations").BeginArray().BeginObject();
  json.Key("name").String(Printable(entry.subject->name()));
  json.Key("fullyQualifiedName").String(Printable(NameOf(*entry.subject)));
  json.Key("kind").String("resource").End().End();
  json.End().End();
}

void WriteInvocation(const Log& log, JsonWriter& json) {
  json.Key("invocations").BeginArray().BeginObject();
  json.Key("executionSuccessful").Raw(log.complete ? "true" : "false");
  json.Key("toolExecutionNotifications").BeginArray();
  for (const Entry& entry : log.notifications) {
    json.BeginObject();
    if (!entry.note.rule.empty()) {
      json.Key("descriptor").BeginObject().Key("id").String(Printable(entry.note.rule)).End();
    }
    WriteBody(entry, json);
    json.End();
  }
  json.End().End().End();
}

}  // namespace

std::string Write(const Log& log) {
  JsonWriter json(JsonWriter::Layout::kIndented);
  json.BeginObject().Key("$schema").String(kSchema).Key("version").String("2.1.0");
  json.Key("runs").BeginArray().BeginObject();
  WriteTool(log, json);
  WriteInvocation(log, json);
  json.Key("results").BeginArray();
  for (const Entry& entry : log.results) {
    json.BeginObject().Key("ruleId").String(Printable(entry.note.rule));
    WriteBody(entry, json);
    json.End();
  }
  json.End().Key("properties").BeginObject().Key("summary").BeginArray().String(log.verdict);
  for (const Fact& fact : log.facts) {
    json.String(Printable(absl::StrCat(fact.label, ": ", fact.text)));
  }
  for (const std::string& paragraph : log.summary) json.String(Printable(paragraph));
  return std::move(json).Take() + "\n";
}

}  // namespace kverdict::report::sarif
