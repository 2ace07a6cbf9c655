#include "input/documents.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "input/encoding.h"
#include "input/text.h"
#include "input/yaml_to_json.h"
#include "objects/parse/json_scanner.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

using kube::JsonValue;
using Visit = absl::FunctionRef<absl::Status(std::string json)>;

// Whether `text` opens as JSON does, unlike YAML's `{kind: Node}` or a template's `{{ if ... }}`.
bool LooksLikeJson(absl::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  const size_t content = text.find_first_not_of("[ \t\r\n");
  if (content == absl::string_view::npos) return !text.empty();
  if (text[content] != '{') return content > 0;
  const size_t key = text.find_first_not_of(" \t\r\n", content + 1);
  return key == absl::string_view::npos || text[key] == '"' || text[key] == '}';
}

// What `kubectl get` and `kubectl describe` print first. Both can pass for YAML.
bool IsKubectlHeading(absl::string_view line) {
  line = absl::StripAsciiWhitespace(line);
  for (const absl::string_view column : {"NAME ", "NAME\t", "NAMESPACE ", "LAST SEEN "}) {
    if (absl::StartsWith(line, column)) return !absl::StrContains(line, ':');
  }
  return absl::StartsWith(line, "Name:  ") || absl::StartsWith(line, "Name:\t");
}

absl::Status RefuseKubectlText(absl::string_view text) {
  constexpr size_t kLinesForAPrompt = 3;
  size_t line = 0;
  for (const absl::string_view candidate : absl::StrSplit(text.substr(0, 4096), '\n')) {
    if (++line > kLinesForAPrompt + 1 || absl::StrContains(candidate, "apiVersion:")) break;
    if (IsKubectlHeading(candidate)) {
      return ErrorAtLine(line,
                         "this is the text that kubectl get or describe prints for people, which "
                         "lacks the fields needed; use -o yaml, as in: kubectl get nodes -o yaml");
    }
  }
  return absl::OkStatus();
}

struct Parsed {
  Buffer utf8;
  std::vector<JsonValue> json;  // Points into `utf8`.
  ConvertedYaml yaml;
};

absl::Status Parse(Buffer bytes, Parsed& parsed) {
  // Valid JSON is UTF-8 without marks already, which spares a large dump the search for them.
  if (LooksLikeJson(bytes.view())) {
    if (auto values = kube::SplitJson(bytes.view()); values.ok()) {
      parsed = {std::move(bytes), *std::move(values), {}};
      return absl::OkStatus();
    }
  }
  absl::StatusOr<Buffer> utf8 = ToUtf8(std::move(bytes));
  if (!utf8.ok()) return utf8.status();
  const absl::string_view text = utf8->view();
  if (LooksLikeJson(text)) {
    absl::StatusOr<std::vector<JsonValue>> values = kube::SplitJson(text);
    if (values.ok()) {
      parsed = {*std::move(utf8), *std::move(values), {}};
      return absl::OkStatus();
    }
    // Only YAML's own marks excuse broken JSON: YAML would read `tru` or `1 2` as a string.
    if (!absl::StrContains(text, "\n---") && !absl::StrContains(text, "\n#"))
      return values.status();
  }
  KVERDICT_RETURN_IF_ERROR(RefuseKubectlText(text));
  return YamlToJson(text, parsed.yaml);
}

// Yields a long list as several short ones of the same kind, so that it is never copied whole.
absl::Status ForEachPart(const JsonValue& value, DocumentOrigin& origin, Visit visit) {
  constexpr size_t kMaxRepeatedBytes = size_t{256} << 10;
  origin.line = value.line;
  if (value.runs.size() < 2 ||
      value.before_runs().size() + value.after_runs().size() > kMaxRepeatedBytes) {
    origin.item_lines.clear();
    for (const kube::JsonRun& run : value.runs) {
      origin.item_lines.insert(origin.item_lines.end(), run.lines.begin(), run.lines.end());
    }
    return visit(kube::Padded("", value.text, ""));
  }
  for (const kube::JsonRun& run : value.runs) {
    origin.item_lines = run.lines;
    KVERDICT_RETURN_IF_ERROR(
        visit(kube::Padded(value.before_runs(), run.text, value.after_runs())));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ForEachDocument(Buffer bytes, InputBudget& budget, Visit visit,
                             DocumentOrigin* origin) {
  Parsed parsed;
  const absl::Status status = Parse(std::move(bytes), parsed);
  KVERDICT_RETURN_IF_ERROR(budget.Spend(parsed.yaml.alias_bytes));
  KVERDICT_RETURN_IF_ERROR(status);
  DocumentOrigin unused;
  DocumentOrigin& place = origin != nullptr ? *origin : unused;
  for (const JsonValue& value : parsed.json) {
    KVERDICT_RETURN_IF_ERROR(ForEachPart(value, place, visit));
  }
  for (YamlDocument& document : parsed.yaml.documents) {
    place.ends_yaml = &document == &parsed.yaml.documents.back();
    place.line = document.line;
    place.item_lines = std::move(document.item_lines);
    KVERDICT_RETURN_IF_ERROR(visit(std::move(document.json)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> OnlyDocument(Buffer bytes) {
  Parsed parsed;
  KVERDICT_RETURN_IF_ERROR(Parse(std::move(bytes), parsed));
  const size_t count = parsed.json.size() + parsed.yaml.documents.size();
  if (count != 1) {
    return absl::InvalidArgumentError(absl::StrCat("expected one document, found ", count));
  }
  return parsed.json.empty() ? std::move(parsed.yaml.documents.front().json)
                             : std::string(parsed.json.front().text);
}

}  // namespace kverdict::cli
