#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "report/comparison/render.h"
#include "report/text_notes.h"
#include "values/time.h"

namespace kverdict::report {
namespace {

constexpr size_t kChangesListed = 20;
constexpr size_t kEntriesListed = 10;

// Up to `limit` entries, or with `verbose` all.
template <typename Entry, typename Render>
std::string Some(const std::vector<Entry>& entries, size_t limit, bool verbose, size_t indent,
                 Render render) {
  const size_t listed = verbose ? entries.size() : std::min(entries.size(), limit);
  std::string out;
  for (size_t i = 0; i < listed; ++i) out += render(entries[i]);
  if (listed == entries.size()) return out;
  return absl::StrCat(out, std::string(indent, ' '), "... and ", entries.size() - listed,
                      " more; -v lists all.\n");
}

std::string Values(const Difference& difference, Presence presence) {
  if (presence == Presence::kAdded) return difference.after;
  return absl::StrCat(difference.before.empty() ? "(none)" : difference.before, " -> ",
                      difference.after.empty() ? "(none)" : difference.after);
}

std::string Resolved(const std::vector<Note>& notes, bool verbose, const Terminal& terminal) {
  std::string out;
  std::vector<std::string> labels;
  for (const Note& note : notes) {
    if (verbose) {
      out += terminal.Paragraph(4, absl::StrCat("- ", note.label, ":"), Ink::kGreen, note.text);
    } else if (std::ranges::find(labels, note.label) == labels.end()) {
      labels.push_back(note.label);
    }
  }
  return labels.empty() ? out : terminal.List(4, "-", labels);
}

std::string ChangeText(const Change& change, bool verbose, const Terminal& terminal) {
  std::string name = change.name;
  if (change.presence != Presence::kBoth) {
    name += change.presence == Presence::kAdded ? " (added)" : " (gone)";
  }
  const auto difference = [&](const Difference& each) {
    return terminal.Paragraph(4, each.what + ":", Ink::kPlain, Values(each, change.presence));
  };
  const auto finding = [&](Note note) {
    note.label.insert(0, "+ ");
    return RenderNote(note, 4, terminal);
  };
  return absl::StrCat("  ", terminal.Paint(name, Ink::kBold), "\n",
                      Some(change.differences, kEntriesListed, verbose, 4, difference),
                      Some(change.new_findings, kEntriesListed, verbose, 4, finding),
                      Resolved(change.resolved_findings, verbose, terminal));
}

std::string SideText(absl::string_view label, const Side& side, const Terminal& terminal) {
  return terminal.Paragraph(
      0, label, Ink::kBold,
      absl::StrCat(side.name, ", as of ", TimeText(side.time), " (", side.time_source, ")"));
}

std::string Heading(const Comparison& comparison, const Terminal& terminal) {
  if (!comparison.hypothetical) {
    return SideText("Old:", comparison.before, terminal) +
           SideText("New:", comparison.after, terminal);
  }
  std::string out = terminal.Paragraph(0, "Hypothetical:", Ink::kYellow,
                                       "none of this has happened, and nothing was changed.");
  out += SideText("From:", comparison.before, terminal);
  for (const std::string& assumption : comparison.assumptions) {
    out += terminal.Paragraph(0, "Suppose:", Ink::kBold, assumption);
  }
  return out;
}

}  // namespace

std::string ComparisonText(const Report& report, const Terminal& terminal) {
  const Comparison& comparison = *report.comparison;
  const bool verbose = report.circumstances->verbose;
  std::string out = Heading(comparison, terminal);
  for (const Step& step : comparison.steps) {
    absl::StrAppend(&out, "\n", terminal.Paint(step.title + ":", Ink::kBold), "\n");
    for (const std::string& clause : step.summary)
      out += terminal.Paragraph(2, "*", Ink::kPlain, clause);
  }
  const auto change = [&](const Change& each) { return ChangeText(each, verbose, terminal); };
  for (const Step& step : comparison.steps) {
    if (step.changes.empty()) continue;
    absl::StrAppend(&out, "\n", terminal.Paint(step.title + ", in detail:", Ink::kBold), "\n",
                    Some(step.changes, kChangesListed, verbose, 2, change));
  }
  if (!comparison.caveats.empty()) out += "\n";
  for (const std::string& caveat : comparison.caveats) {
    out += terminal.Paragraph(0, "Note:", Ink::kFaint, caveat);
  }
  return out;
}

}  // namespace kverdict::report
