#include <unistd.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "cli/commands.h"
#include "cli/names.h"
#include "terminal/exit_status.h"
#include "terminal/terminal.h"
#include "values/finding.h"
#include "values/json_writer.h"

namespace kverdict::cli {
namespace {

using Rules = std::vector<const Rule*>;

std::string AsText(const Rules& rules) {
  const Terminal terminal = Terminal::Of(STDOUT_FILENO);
  std::string out;
  for (const Rule* rule : rules) {
    absl::StrAppend(&out, out.empty() ? "" : "\n", terminal.Paint(rule->id, Ink::kBold), " (",
                    SeverityName(rule->severity), ")\n", terminal.Paragraph(2, rule->summary),
                    terminal.Paragraph(2, "Remedy:", Ink::kFaint, RemedyText(*rule)));
  }
  return out;
}

std::string AsJson(const Rules& rules) {
  JsonWriter json(JsonWriter::Layout::kIndented);
  json.BeginArray();
  for (const Rule* rule : rules) {
    json.BeginObject().Key("id").String(rule->id);
    json.Key("severity").String(SeverityName(rule->severity));
    json.Key("summary").String(rule->summary);
    json.Key("remedy").String(RemedyText(*rule)).End();
  }
  return std::move(json).Take() + "\n";
}

std::string MarkdownCell(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"|", "\\|"}, {"<", "\\<"}, {"*", "\\*"}, {"$", "\\$"}});
}

// A table for each prefix of the ids, in the order in which they first appear.
std::string AsMarkdown(Rules rules) {
  const auto prefix_of = [](const Rule* rule) { return rule->id.substr(0, rule->id.find('.')); };
  std::string out;
  while (!rules.empty()) {
    const absl::string_view prefix = prefix_of(rules.front());
    absl::StrAppend(&out, out.empty() ? "" : "\n", "## `", prefix,
                    ".*`\n\n| rule | severity | summary | remedy |\n| --- | --- | --- | --- |\n");
    const auto in_table = [&](const Rule* rule) { return prefix_of(rule) == prefix; };
    for (const Rule* rule : rules) {
      if (!in_table(rule)) continue;
      absl::StrAppend(&out, "| `", rule->id, "` | ", SeverityName(rule->severity), " | ",
                      MarkdownCell(rule->summary), " | ", MarkdownCell(RemedyText(*rule)), " |\n");
    }
    std::erase_if(rules, in_table);
  }
  return out;
}

}  // namespace

int ListRules(const RulesOptions& options) {
  const absl::StatusOr<Rules> rules = MatchRules(options.pattern);
  if (!rules.ok()) return Fail(rules.status());
  PrintResult(options.output == "json"       ? AsJson(*rules)
              : options.output == "markdown" ? AsMarkdown(*rules)
                                             : AsText(*rules));
  return kExitDecided;
}

}  // namespace kverdict::cli
