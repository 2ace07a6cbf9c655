// Text of any origin as GitHub's Markdown that shows just that text.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace kverdict::report::markdown {

// A code span. Empty for no text.
std::string Code(absl::string_view text);

// One line. Words that could be markup, a link or a mention are code spans: a backslash would not
// stop a forge from linking them, or from notifying someone.
std::string Prose(absl::string_view text);

// A fenced block of shell commands, each line after `indent`. Empty for no lines.
std::string Script(const std::vector<std::string>& lines, absl::string_view indent);

// A line of a table, from cells that are Markdown.
std::string TableLine(const std::vector<std::string>& cells);

// A table's first two lines, from plain headings.
std::string TableHead(const std::vector<std::string>& headings);

}  // namespace kverdict::report::markdown
