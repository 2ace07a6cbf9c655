#pragma once

#include <string>
#include <utility>

#include "kverdict/v1/common.pb.h"
#include "rules/rule.h"

namespace kverdict {

using Findings = google::protobuf::RepeatedPtrField<v1::Finding>;

// Appends a finding whose remedy is more specific than the catalogue's.
inline void AddFinding(Findings& findings, const Rule& rule, std::string message,
                       std::string remedy) {
  v1::Finding& finding = *findings.Add();
  finding.set_rule(rule.id.data(), rule.id.size());
  finding.set_message(std::move(message));
  finding.set_remedy(std::move(remedy));
}

// Appends a finding with the catalogue's remedy.
inline void AddFinding(Findings& findings, const Rule& rule, std::string message) {
  AddFinding(findings, rule, std::move(message), std::string(rule.remedy));
}

}  // namespace kverdict
