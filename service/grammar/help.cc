#include "grammar/help.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "terminal/terminal.h"

namespace kverdict::cli {
namespace {

std::string OptionHelp(const CLI::Option& option, const Terminal& terminal) {
  std::string label = absl::StrReplaceAll(option.get_name(false, true), {{",", ", "}});
  // Validators add to the type after a colon.
  const std::string type = option.get_type_name().substr(0, option.get_type_name().find(":{"));
  if (option.nonpositional() && option.get_expected_max() > 0) {
    absl::StrAppend(&label, " ", option.get_expected_min() > 0 ? type : "[" + type + "]",
                    option.get_expected_max() > 1 ? "..." : "");
  }
  std::string text = option.get_description();
  if (!option.get_default_str().empty()) {
    absl::StrAppend(&text, " (default: ", option.get_default_str(), ")");
  }
  if (!option.get_envname().empty()) absl::StrAppend(&text, " [", option.get_envname(), "]");
  return terminal.Definition(label, text);
}

}  // namespace

std::string Help(const CLI::App* command, const std::string& name, CLI::AppFormatMode /*mode*/) {
  const Terminal terminal;
  std::string usage = "Usage: " + name;
  std::string sections;
  for (const CLI::App* child : command->get_subcommands({})) {
    sections += (sections.empty() ? "\nCommands:\n" : "") +
                terminal.Definition(child->get_name(), child->get_description());
  }
  if (!sections.empty()) usage += " [COMMAND]";
  for (const std::string& group : command->get_groups()) {
    absl::StrAppend(&sections, "\n", absl::EqualsIgnoreCase(group, "options") ? "Options" : group,
                    ":\n");
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_group() != group) continue;
      sections += OptionHelp(*option, terminal);
      if (!option->nonpositional()) {
        usage +=
            option->get_required() ? " " + option->get_name() : " [" + option->get_name() + "]";
      } else if (option->get_required()) {
        absl::StrAppend(&usage, " -", option->get_snames().front(), " ", option->get_type_name());
      }
    }
  }
  const std::string footer = command->get_footer();
  return absl::StrCat(terminal.Paragraph(0, command->get_description()), "\n", usage,
                      " [OPTIONS]\n", sections, footer.empty() ? "" : "\n" + footer + "\n");
}

}  // namespace kverdict::cli
