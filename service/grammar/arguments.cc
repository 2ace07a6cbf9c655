#include "grammar/arguments.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace kverdict::cli {
namespace {

bool TakesValue(const CLI::Option* option) {
  return option != nullptr && option->get_items_expected_min() > 0;
}

// Appends a word of short flags, such as `-vo=json`, as CLI11 understands it: it would take "=json"
// for the value. Returns whether the next word is a value.
bool AppendShortFlags(const CLI::App& command, const std::string& word,
                      std::vector<std::string>& words) {
  for (size_t i = 1; i < word.size(); ++i) {
    const CLI::Option* const option = command.get_option_no_throw({'-', word[i]});
    if (option == nullptr) break;
    const std::string rest = word.substr(i + 1);
    if (absl::StartsWith(rest, "=")) {
      if (TakesValue(option)) {
        words.push_back(word.substr(0, i + 1));
        words.push_back(rest.substr(1));
      } else {
        if (i > 1) words.push_back(word.substr(0, i));
        words.push_back(absl::StrCat("--", option->get_lnames().front(), rest));
      }
      return false;
    }
    if (TakesValue(option)) {
      words.push_back(word);
      return rest.empty();
    }
  }
  words.push_back(word);
  return false;
}

}  // namespace

std::vector<std::string> Arguments(const CLI::App& app, int argc, char** argv) {
  std::vector<std::string> words;
  const CLI::App* command = &app;
  bool is_value = false;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    if (is_value) {
      words.push_back(word);
      is_value = false;
    } else if (absl::StartsWith(word, "--")) {
      words.push_back(word);
      is_value = TakesValue(command->get_option_no_throw(word));
    } else if (absl::StartsWith(word, "-")) {
      is_value = AppendShortFlags(*command, word, words);
    } else {
      words.push_back(word);
      for (const CLI::App* child : command->get_subcommands({})) {
        if (child->get_name() == word) command = child;
      }
    }
  }
  std::reverse(words.begin(), words.end());
  return words;
}

}  // namespace kverdict::cli
