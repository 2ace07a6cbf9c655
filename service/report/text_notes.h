// Notes, remedies and commands as whole lines of text.
#pragma once

#include <cstddef>
#include <string>

#include "absl/types/span.h"
#include "report/model.h"
#include "terminal/terminal.h"

namespace kverdict::report {

// With its remedy, if it has one.
std::string RenderNote(const Note& note, size_t indent, const Terminal& terminal);

std::string RenderRemedy(const Note& note, size_t indent, const Terminal& terminal);

// They can be pasted. One for another cluster than the subject's has a comment that says which.
std::string RenderCommands(absl::Span<const v1::Command> commands, size_t indent,
                           const Terminal& terminal);

}  // namespace kverdict::report
