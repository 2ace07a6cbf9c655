#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "kverdict/v1/common.pb.h"
#include "values/rule.h"

namespace kverdict {

using Findings = google::protobuf::RepeatedPtrField<v1::Finding>;
using Commands = google::protobuf::RepeatedPtrField<v1::Command>;

// Appends a finding with the catalogue's severity, remedy and command.
v1::Finding& AddFinding(Findings& findings, const Rule& rule, std::string message);

// Appends a finding whose remedy is more specific than the catalogue's. It has no command yet.
v1::Finding& AddFinding(Findings& findings, const Rule& rule, std::string message,
                        std::string remedy);

// `line` is one line of shell, in which every name from the input went through ShellWord.
v1::Command MakeCommand(std::string line, v1::TargetCluster cluster = v1::TARGET_CLUSTER_OWN,
                        absl::string_view cluster_name = "");

// Adds a command to a remedy: as data, and at the end of the text for callers that show only that.
void Suggest(std::string& remedy, Commands& commands, v1::Command command);

inline void Suggest(v1::Finding& finding, v1::Command command) {
  Suggest(*finding.mutable_remedy(), *finding.mutable_commands(), std::move(command));
}

// The text of a remedy without the commands that Suggest put at its end, for showing them apart.
absl::string_view WithoutCommands(absl::string_view remedy, const Commands& commands);

// A rule's remedy as its findings have it.
std::string RemedyText(const Rule& rule);

// "note", "warning" or "error".
absl::string_view SeverityName(v1::Severity severity);

}  // namespace kverdict
