// A report in no format yet. Renderers decide how it looks, and nothing about what it says.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "decisions/descriptor.h"
#include "decisions/summary.h"
#include "kverdict/objects.h"
#include "kverdict/v1/service.pb.h"
#include "report/comparison/model.h"
#include "report/sizing/totals.h"

namespace kverdict::report {

using decisions::Cell;
using decisions::Note;

// What was decided with one workload cluster's Nodes.
struct WorkloadObjects {
  std::string cluster;  // Empty if it was given without a name.
  std::vector<KindCount> counts;
};

// What is known about a run besides its answer.
struct Circumstances {
  absl::Time time;
  std::string time_source;  // In words: "system clock".
  std::string live_scope;   // Of a live cluster: "namespace shop". Empty for files.
  std::vector<KindCount> objects;
  std::vector<WorkloadObjects> workload_objects = {};
  v1::DecideObjectsRequest filters;
  bool verbose = false;
  const ObjectSet* sources = nullptr;   // Knows where each subject was read.
  std::vector<Note> hints = {};         // On how it was run.
  std::vector<std::string> paths = {};  // Of the input, as they were given.
  std::string live_cluster = {};        // As the kubeconfig names it, if that was looked up.
};

// One subject.
struct Row {
  const v1::DecisionResult* result = nullptr;
  std::string name;       // With its namespace and kind where its section needs them.
  v1::Severity severity;  // The worst of its findings. An error if it has no answer.
  decisions::Summary summary;
  const ObjectSet* sources = nullptr;

  // It is looked up when asked for, as few rows show it.
  std::optional<v1::SourceLocation> Source() const {
    return sources == nullptr ? std::nullopt : sources->SourceOf(result->subject());
  }
};

// The subjects of one decision: those without an answer, those to look at, then the rest.
struct Section {
  const decisions::Traits* decision = nullptr;
  std::string title;  // "Machines in shop".
  std::string tally;  // "1 to look at, 2 fine".
  bool shows_namespaces = false;
  std::vector<Row> rows;
};

// Subjects that are in one state for one cause.
struct Affected {
  std::string state;  // That of the first: "has waited 3h for its Node".
  std::vector<std::string>
      names;  // Where a Node is concerned, the later ones with it: "w-1 (n-1)".
};

// One cause, in the words of the first subject that has it.
struct Link {
  std::vector<Affected> affected;  // Empty if the cause names its subject, which has no result.
  size_t subject_count = 0;
  std::string subject_kind;
  Note cause;
  std::vector<Note>
      context;  // What else is known of the first in each state; the label says which.
};

// Causes that hang together: each link waits for a later one, and the last is the root.
struct Story {
  v1::Severity severity = v1::SEVERITY_UNSPECIFIED;
  std::vector<Link> links;
  std::vector<Note> steps;  // Only their labels, remedies and commands count. The best is first.
};

// Why there is no subject.
struct Emptiness {
  std::vector<std::string> skipped_kinds;
  std::vector<Note> reasons;
};

// It points into the response and the circumstances, which must outlive it. All text in it may come
// from the input, so a renderer escapes all of it.
struct Report {
  const v1::DecideObjectsResponse* response = nullptr;
  const Circumstances* circumstances = nullptr;
  std::vector<std::string> objects_read;  // "6 Machines", "2 Nodes".
  // The gravest first. Unless verbose, the rows do not repeat what these tell.
  std::vector<Story> stories;
  size_t untold_stories = 0;  // Further ones, which are left to the rows.
  std::vector<Section> sections;
  std::optional<Totals> totals;  // Of the right-sizing answers.
  // What fetches all missing evidence, each step once.
  std::vector<v1::Command> fetch_commands;
  std::vector<std::string> fetch_advice;
  std::vector<Note> warnings;  // About the input.
  std::vector<Note> hints;
  std::optional<Emptiness> emptiness;
  // Of what-if and diff. A renderer shows it in place of the stories, the sections and `response`.
  const Comparison* comparison = nullptr;
};

// Whether the note only confirms that all is well.
bool IsQuiet(const Note& note);

// Where a command is run: "in the workload cluster prod". Empty for the subject's own cluster.
std::string PlaceOf(const v1::Command& command);

// For programs, which read the response itself, only the parts from `warnings` on are filled in.
Report BuildReport(const v1::DecideObjectsResponse& response, const Circumstances& circumstances,
                   bool for_people);

}  // namespace kverdict::report
