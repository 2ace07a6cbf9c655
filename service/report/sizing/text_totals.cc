#include "report/sizing/text_totals.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace kverdict::report {
namespace {

constexpr size_t kGap = 2;

// A first cell that is wider than its column gets a line of its own.
std::string RenderLine(const std::vector<std::string>& cells, const std::vector<size_t>& widths,
                       Ink ink, const Terminal& terminal) {
  std::string out;
  for (size_t i = 0; i + 1 < cells.size(); ++i) {
    out += terminal.Paint(cells[i], ink);
    size_t used = Width(Printable(cells[i]));
    if (used > widths[i]) {
      out += '\n';
      used = 0;
    }
    out.append(widths[i] - used + kGap, ' ');
  }
  return absl::StrCat(out, terminal.Paint(cells.back(), ink), "\n");
}

std::string RenderSums(const Totals& totals, const Terminal& terminal) {
  std::vector<std::string> headings = totals.headings;
  std::vector<size_t> widths;
  widths.reserve(headings.size());
  for (std::string& heading : headings) {
    absl::AsciiStrToUpper(&heading);
    widths.push_back(heading.size());
  }
  const size_t widest = terminal.width / 3;
  for (const std::vector<std::string>& line : totals.lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      const size_t width = Width(Printable(line[i]));
      if (width <= widest) widths[i] = std::max(widths[i], width);
    }
  }
  std::string out = RenderLine(headings, widths, Ink::kBold, terminal);
  for (const std::vector<std::string>& line : totals.lines) {
    out += RenderLine(line, widths, Ink::kPlain, terminal);
  }
  return out;
}

}  // namespace

std::string RenderTotals(const Totals& totals, const Terminal& terminal) {
  std::string out;
  if (!totals.lines.empty()) {
    absl::StrAppend(&out, "\n", terminal.Paragraph(0, totals.title + ":", Ink::kBold, totals.tally),
                    RenderSums(totals, terminal));
  }
  for (const Totals::Holds& holds : totals.holds) {
    absl::StrAppend(&out, "\n",
                    terminal.Paragraph(0, absl::StrCat(holds.title, ":"), Ink::kBold, ""));
    for (const decisions::Note& rule : holds.rules) {
      out += terminal.Paragraph(2, absl::StrCat(rule.label, ":"), Ink::kPlain, rule.text);
    }
  }
  return out;
}

}  // namespace kverdict::report
