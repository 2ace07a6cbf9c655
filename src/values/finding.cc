#include "values/finding.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "values/text.h"

namespace kverdict {

v1::Finding& AddFinding(Findings& findings, const Rule& rule, std::string message,
                        std::string remedy) {
  v1::Finding& finding = *findings.Add();
  finding.set_rule(rule.id.data(), rule.id.size());
  finding.set_severity(rule.severity);
  finding.set_message(std::move(message));
  if (!remedy.empty()) finding.set_remedy(std::move(remedy));
  return finding;
}

v1::Finding& AddFinding(Findings& findings, const Rule& rule, std::string message) {
  if (rule.command.empty()) {
    return AddFinding(findings, rule, std::move(message), std::string(rule.remedy));
  }
  // What Suggest would make of it, without copying the remedy and the command twice.
  v1::Finding& finding =
      AddFinding(findings, rule, std::move(message),
                 absl::StrCat(absl::StripSuffix(rule.remedy, "."), ": ", rule.command));
  v1::Command& command = *finding.add_commands();
  command.set_line(rule.command.data(), rule.command.size());
  command.set_cluster(rule.command_cluster);
  return finding;
}

v1::Command MakeCommand(std::string line, v1::TargetCluster cluster,
                        absl::string_view cluster_name) {
  v1::Command command;
  command.set_line(std::move(line));
  command.set_cluster(cluster);
  if (!cluster_name.empty()) command.set_cluster_name(std::string(Echo(cluster_name)));
  return command;
}

void Suggest(std::string& remedy, Commands& commands, v1::Command command) {
  if (commands.empty() && remedy.ends_with('.')) remedy.pop_back();
  absl::StrAppend(&remedy, commands.empty() ? ": " : "; ", command.line());
  *commands.Add() = std::move(command);
}

absl::string_view WithoutCommands(absl::string_view remedy, const Commands& commands) {
  for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
    if (!absl::ConsumeSuffix(&remedy, command->line())) break;
    if (!absl::ConsumeSuffix(&remedy, "; ")) absl::ConsumeSuffix(&remedy, " ");
  }
  return remedy;
}

std::string RemedyText(const Rule& rule) {
  Findings findings;
  return AddFinding(findings, rule, "").remedy();
}

absl::string_view SeverityName(v1::Severity severity) {
  if (severity == v1::SEVERITY_NOTE) return "note";
  return severity == v1::SEVERITY_ERROR ? "error" : "warning";
}

}  // namespace kverdict
