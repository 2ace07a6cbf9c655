#include "report/text_table.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "report/text_notes.h"

namespace kverdict::report {
namespace {

// One absurd value must not pad every other row to its width.
constexpr size_t kWidestColumn = 120;
constexpr size_t kNoteIndent = 2;

struct Layout {
  std::vector<size_t> widths;  // Of the columns that are shown, the names' first.
  size_t gap = 2;

  size_t Total() const {
    return std::accumulate(widths.begin(), widths.end(), gap * (widths.size() - 1));
  }
};

absl::string_view NameHeading(const Section& section) {
  return section.shows_namespaces ? "NAMESPACE/NAME" : "NAME";
}

// Nearly every cell is, which spares copying it to escape and measure it.
bool IsPrintableAscii(absl::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

size_t PrintedWidth(absl::string_view text) {
  return std::max<size_t>(1, IsPrintableAscii(text) ? text.size() : Width(Printable(text)));
}

// Returns the columns that it takes.
size_t AppendCell(absl::string_view text, Ink ink, const Terminal& terminal, std::string& out) {
  if ((ink == Ink::kPlain || !terminal.colour) && IsPrintableAscii(text)) {
    out.append(text.data(), text.size());
    return text.size();
  }
  out += terminal.Paint(text, ink);
  return Width(Printable(text));
}

Layout Fit(const Section& section, size_t room) {
  Layout layout = {{NameHeading(section).size()}};
  for (const absl::string_view heading : section.decision->headings) {
    layout.widths.push_back(heading.size());
  }
  const auto widen = [&layout](size_t column, absl::string_view text) {
    const size_t width = PrintedWidth(text);
    if (width <= kWidestColumn) layout.widths[column] = std::max(layout.widths[column], width);
  };
  for (const Row& row : section.rows) {
    widen(0, row.name);
    for (const std::vector<Cell>& line : row.summary.lines) {
      for (size_t i = 0; i < line.size(); ++i) widen(i + 1, line[i].text);
    }
  }
  if (layout.Total() > room) layout.widths.pop_back();
  if (layout.Total() <= room) return layout;
  if (layout.Total() - (layout.widths.size() - 1) <= room) {
    layout.gap = 1;
  } else {
    const size_t spare = layout.widths[0] - NameHeading(section).size();
    layout.widths[0] -= std::min(layout.Total() - room, spare);
  }
  return layout;
}

// `plain` is the ink of the name, and of cells without a tone.
void AppendLine(absl::string_view name, const std::vector<Cell>& cells, Ink plain,
                const Layout& layout, const Terminal& terminal, std::string& out) {
  const std::array inks = {plain, Ink::kGreen, Ink::kYellow, Ink::kRed};
  size_t used = AppendCell(name, plain, terminal, out);
  if (used > layout.widths[0] && !cells.empty()) {
    out += '\n';
    used = 0;
  }
  for (size_t i = 0; i < cells.size() && i + 1 < layout.widths.size(); ++i) {
    out.append(layout.widths[i] - std::min(used, layout.widths[i]) + layout.gap, ' ');
    const absl::string_view text = cells[i].text;
    const Ink ink = inks.at(static_cast<size_t>(cells[i].tone));
    used = std::max<size_t>(1, AppendCell(text.empty() ? "-" : text, ink, terminal, out));
  }
  out += '\n';
}

void AppendRow(const Row& row, const Section& section, const Layout& layout,
               const Terminal& terminal, std::string& out) {
  absl::string_view name = row.name.empty() ? "(no name)" : absl::string_view(row.name);
  for (const std::vector<Cell>& line : row.summary.lines) {
    AppendLine(name, line, Ink::kPlain, layout, terminal, out);
    name = "";
  }
  for (const std::vector<Cell>& line : row.summary.lines) {
    if (line.size() < layout.widths.size() || line.back().text.empty()) continue;
    out += terminal.Paragraph(kNoteIndent, absl::StrCat(section.decision->headings.back(), ":"),
                              Ink::kBold, line.back().text);
  }
  for (const Note& note : row.summary.notes) out += RenderNote(note, kNoteIndent, terminal);
}

// Whether what is wrong is to be mended in the subject's file.
bool BlamesItsFile(const Row& row) {
  return !row.result->policy_review().findings().empty() ||
         row.result->error().code() == static_cast<int>(absl::StatusCode::kInvalidArgument);
}

// As compilers write it, on one line, so that terminals and editors can follow it.
std::string RenderSource(const Row& row, const Terminal& terminal) {
  const std::optional<v1::SourceLocation> source = row.Source();
  if (!source.has_value()) return "";
  std::string place = source->file();
  if (source->line() > 0) absl::StrAppend(&place, ":", source->line());
  return terminal.List(kNoteIndent, "Source:", {place});
}

}  // namespace

std::string RenderTable(const Section& section, bool verbose, const Terminal& terminal) {
  const Layout layout = Fit(section, terminal.width);
  std::vector<Cell> headings;
  headings.reserve(section.decision->headings.size());
  for (const absl::string_view heading : section.decision->headings) {
    headings.push_back({absl::AsciiStrToUpper(heading)});
  }
  std::string out;
  AppendLine(NameHeading(section), headings, Ink::kBold, layout, terminal, out);
  for (const Row& row : section.rows) {
    AppendRow(row, section, layout, terminal, out);
    if (verbose || BlamesItsFile(row)) out += RenderSource(row, terminal);
    if (!row.summary.notes.empty() && &row != &section.rows.back()) out += '\n';
  }
  return out;
}

}  // namespace kverdict::report
