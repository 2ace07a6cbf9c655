// Aligned columns, with notes under a row.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/output/terminal.h"

namespace kverdict::cli {

struct Cell {
  std::string text;  // Empty prints as "-".
  Ink ink = Ink::kPlain;
};

struct Note {
  std::string label;
  Ink label_ink = Ink::kPlain;
  std::string text;
  std::string remedy = {};  // Empty: none is printed.
};

struct Row {
  std::string name;
  // The cells after the name. Most rows have one line. A line may end early.
  std::vector<std::vector<Cell>> lines;
  std::vector<Note> notes;
};

struct Table {
  std::vector<std::string> headings;  // The first is that of the names.
  // What introduces the last column's value when it has to move under its row.
  std::string last_column_label;
  std::vector<Row> rows;
};

// Nothing is ever cut. To fit the terminal, the last column moves under its row, then the gaps
// narrow, and last a long name gets a line of its own.
std::string Render(const Table& table, const Terminal& terminal);

}  // namespace kverdict::cli
