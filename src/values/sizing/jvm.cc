#include "values/sizing/jvm.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "values/quantity.h"

namespace kverdict {
namespace {

// Weakest first. The command line outranks these, and yields to the last word.
constexpr std::array<absl::string_view, 3> kBeforeCommandLine = {"JAVA_TOOL_OPTIONS",
                                                                 "JDK_JAVA_OPTIONS", "JAVA_OPTS"};
constexpr absl::string_view kLastWord = "_JAVA_OPTIONS";

// Longer text cannot be part of a flag. Only its flags are substituted, so that variables which
// refer to each other cannot multiply.
constexpr size_t kMaxWordBytes = 40;

// Digits and an optional k, m, g or t. Nothing for any other text.
std::optional<int64_t> ReadSize(absl::string_view text) {
  if (text.empty()) return std::nullopt;
  int shift = 0;
  const size_t unit = absl::string_view("kmgt").find(absl::ascii_tolower(text.back()));
  if (unit != absl::string_view::npos) {
    shift = 10 * (static_cast<int>(unit) + 1);
    text.remove_suffix(1);
  }
  if (text.empty() || !std::all_of(text.begin(), text.end(), absl::ascii_isdigit)) {
    return std::nullopt;
  }
  int64_t count = 0;
  for (const char digit : text) count = std::min(count * 10 + (digit - '0'), kMaxQuantity >> shift);
  return count << shift;
}

// One of the two sizes, which has a short and a long spelling.
struct HeapOption {
  void Read(absl::string_view word) {
    if (!absl::ConsumePrefix(&word, name) && !absl::ConsumePrefix(&word, long_name)) return;
    const std::optional<int64_t> size = ReadSize(word);
    if (!size) return;
    bytes = *size;
    flag = word.size() <= kMaxWordBytes ? absl::StrCat(name, word) : absl::StrCat(name, bytes);
  }

  absl::string_view name;
  absl::string_view long_name;
  int64_t bytes = 0;
  std::string flag = {};
};

// Later options override earlier ones, as in the JVM.
class HeapOptions {
 public:
  HeapOptions& Scan(absl::string_view text) {
    if (!absl::StrContains(text, "-X")) return *this;
    for (const absl::string_view word : absl::StrSplit(text, absl::ByAnyChar(" \t\n\v\f\r\"';"))) {
      maximum_.Read(word);
      initial_.Read(word);
    }
    return *this;
  }

  int64_t heap() const { return std::max(maximum_.bytes, initial_.bytes); }

  std::string Flags() const {
    const bool both = !initial_.flag.empty() && !maximum_.flag.empty();
    return absl::StrCat(initial_.flag, both ? " " : "", maximum_.flag);
  }

 private:
  HeapOption maximum_ = {"-Xmx", "-XX:MaxHeapSize="};
  HeapOption initial_ = {"-Xms", "-XX:InitialHeapSize="};
};

// Takes `NAME`, `(NAME)` or `{NAME}` from the text that follows a `$`. Empty if none is there.
absl::string_view ConsumeReference(absl::string_view& text) {
  absl::string_view rest = text;
  absl::string_view closing;
  if (absl::ConsumePrefix(&rest, "(")) {
    closing = ")";
  } else if (absl::ConsumePrefix(&rest, "{")) {
    closing = "}";
  }
  const auto in_name = [closing](char c) {
    return absl::ascii_isalnum(c) || c == '_' || (closing == ")" && (c == '.' || c == '-'));
  };
  const absl::string_view name = rest.substr(
      0, static_cast<size_t>(std::find_if_not(rest.begin(), rest.end(), in_name) - rest.begin()));
  rest.remove_prefix(name.size());
  if (name.empty() || !absl::ConsumePrefix(&rest, closing)) return {};
  text = rest;
  return name;
}

}  // namespace

bool IsJvmVariable(absl::string_view name) {
  return name == kLastWord ||
         std::ranges::find(kBeforeCommandLine, name) != kBeforeCommandLine.end();
}

std::string HeapFlags::Define(absl::string_view name, absl::string_view value) {
  std::string expanded = Expand(value);
  std::string flags = HeapOptions().Scan(expanded).Flags();
  variables_[name] =
      expanded.size() <= kMaxWordBytes ? std::move(expanded) : absl::StrCat(" ", flags, " ");
  return flags;
}

std::string HeapFlags::In(absl::string_view text) const {
  return HeapOptions().Scan(Expand(text)).Flags();
}

std::string HeapFlags::Expand(absl::string_view text) const {
  std::string expanded;
  for (size_t sign = text.find('$'); sign != absl::string_view::npos; sign = text.find('$')) {
    absl::StrAppend(&expanded, text.substr(0, sign));
    text.remove_prefix(sign + 1);
    const bool escaped = absl::ConsumePrefix(&text, "$(");
    const absl::string_view name = escaped ? absl::string_view() : ConsumeReference(text);
    const auto found = name.empty() ? variables_.end() : variables_.find(name);
    // What is unknown stays a `$`, which no size has.
    absl::StrAppend(&expanded, found == variables_.end() ? "$" : found->second);
  }
  absl::StrAppend(&expanded, text);
  return expanded;
}

int64_t JvmHeapBytes(const v1::WorkloadContainer& container) {
  if (container.env().empty() && container.command().empty() && container.args().empty()) return 0;
  HeapFlags flags;
  absl::flat_hash_map<absl::string_view, std::string> by_variable;
  for (const v1::WorkloadContainer::EnvVar& variable : container.env()) {
    by_variable[variable.name()] = flags.Define(variable.name(), variable.value());
  }
  // Only a product's start script knows where its own variable ranks, so the largest heap counts.
  int64_t elsewhere = 0;
  for (const auto& [name, text] : by_variable) {
    if (!IsJvmVariable(name)) elsewhere = std::max(elsewhere, HeapOptions().Scan(text).heap());
  }
  HeapOptions options;
  const auto scan_variable = [&](absl::string_view name) {
    if (const auto found = by_variable.find(name); found != by_variable.end()) {
      options.Scan(found->second);
    }
  };
  for (const absl::string_view name : kBeforeCommandLine) scan_variable(name);
  for (const std::string& word : container.command()) options.Scan(flags.In(word));
  for (const std::string& word : container.args()) options.Scan(flags.In(word));
  scan_variable(kLastWord);
  return std::max(options.heap(), elsewhere);
}

}  // namespace kverdict
