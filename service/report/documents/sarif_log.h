// What a SARIF log holds, and how it is written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/documents/wording.h"
#include "report/model.h"

namespace kverdict::report::sarif {

struct Entry {
  Note note;
  const v1::Subject* subject = nullptr;  // Null: it is about the run.
  std::optional<v1::SourceLocation> source = {};
  std::string lead = {};  // What its message starts with.
};

struct Log {
  std::vector<Entry> results;        // Each has a rule.
  std::vector<Entry> notifications;  // What kept the run from seeing or answering.
  bool complete = true;              // Every subject has its answer.
  std::string verdict;
  std::vector<Fact> facts;
  std::vector<std::string> summary;  // What is about no single subject, a paragraph each.
};

std::string Write(const Log& log);

}  // namespace kverdict::report::sarif
