#include "cli/output/table.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_cat.h"

namespace kverdict::cli {
namespace {

// One absurd value must not pad every other row to its width.
constexpr size_t kWidestColumn = 120;
constexpr size_t kNoteIndent = 2;

struct Layout {
  std::vector<size_t> widths;  // Of the columns that are shown.
  size_t gap = 2;

  size_t Total() const {
    return std::accumulate(widths.begin(), widths.end(), gap * (widths.size() - 1));
  }
};

size_t PrintedWidth(absl::string_view text) { return std::max<size_t>(1, Width(Printable(text))); }

Layout Fit(const Table& table, size_t room) {
  Layout layout;
  for (const std::string& heading : table.headings) layout.widths.push_back(heading.size());
  const auto widen = [&layout](size_t column, absl::string_view text) {
    const size_t width = PrintedWidth(text);
    if (width <= kWidestColumn) layout.widths[column] = std::max(layout.widths[column], width);
  };
  for (const Row& row : table.rows) {
    widen(0, row.name);
    for (const std::vector<Cell>& line : row.lines) {
      for (size_t i = 0; i < line.size(); ++i) widen(i + 1, line[i].text);
    }
  }
  if (layout.Total() > room && !table.last_column_label.empty()) layout.widths.pop_back();
  if (layout.Total() <= room) return layout;
  if (layout.Total() - (layout.widths.size() - 1) <= room) {
    layout.gap = 1;
  } else {
    const size_t spare = layout.widths[0] - table.headings[0].size();
    layout.widths[0] -= std::min(layout.Total() - room, spare);
  }
  return layout;
}

std::string RenderLine(const Cell& name, const std::vector<Cell>& cells, const Layout& layout,
                       const Terminal& terminal) {
  std::string out = terminal.Paint(name.text, name.ink);
  size_t used = Width(Printable(name.text));
  if (used > layout.widths[0] && !cells.empty()) {
    out += '\n';
    used = 0;
  }
  for (size_t i = 0; i < cells.size() && i + 1 < layout.widths.size(); ++i) {
    out.append(layout.widths[i] - std::min(used, layout.widths[i]) + layout.gap, ' ');
    out += terminal.Paint(cells[i].text.empty() ? "-" : cells[i].text, cells[i].ink);
    used = PrintedWidth(cells[i].text);
  }
  return out + '\n';
}

std::string RenderRow(const Row& row, const Table& table, const Layout& layout,
                      const Terminal& terminal) {
  std::string out;
  Cell name{row.name.empty() ? "(no name)" : row.name};
  for (const std::vector<Cell>& line : row.lines) {
    out += RenderLine(name, line, layout, terminal);
    name.text.clear();
  }
  for (const std::vector<Cell>& line : row.lines) {
    if (line.size() < layout.widths.size() || line.back().text.empty()) continue;
    out += terminal.Paragraph(kNoteIndent, table.last_column_label, Ink::kBold, line.back().text);
  }
  for (const Note& note : row.notes) {
    out += terminal.Paragraph(kNoteIndent, note.label, note.label_ink, note.text);
    if (!note.remedy.empty()) out += terminal.Remedy(2 * kNoteIndent, note.remedy);
  }
  return out;
}

}  // namespace

std::string Render(const Table& table, const Terminal& terminal) {
  const Layout layout = Fit(table, terminal.width);
  std::vector<Cell> headings;
  for (size_t i = 1; i < table.headings.size(); ++i) {
    headings.push_back({table.headings[i], Ink::kBold});
  }
  std::string out = RenderLine({table.headings[0], Ink::kBold}, headings, layout, terminal);
  for (const Row& row : table.rows) {
    out += RenderRow(row, table, layout, terminal);
    if (!row.notes.empty() && &row != &table.rows.back()) out += '\n';
  }
  return out;
}

}  // namespace kverdict::cli
