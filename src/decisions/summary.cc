#include "decisions/summary.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace kverdict::decisions {

Tone ToneOf(const Summary& summary) {
  const auto warns = [](const Note& note) { return note.severity >= v1::SEVERITY_WARNING; };
  return std::ranges::any_of(summary.notes, warns) ? Tone::kDoubtful : Tone::kGood;
}

std::string EnumWords(absl::string_view value, absl::string_view prefix) {
  const std::string words = absl::AsciiStrToLower(absl::StripPrefix(value, prefix));
  return words == "unspecified" ? "" : absl::StrReplaceAll(words, {{"_", " "}});
}

std::string ShortDuration(const google::protobuf::Duration& duration) {
  constexpr std::array<std::pair<int64_t, const char*>, 3> kUnits = {
      {{86400, "d"}, {3600, "h"}, {60, "m"}}};
  for (const auto& [seconds, unit] : kUnits) {
    if (duration.seconds() >= 2 * seconds) return absl::StrCat(duration.seconds() / seconds, unit);
  }
  return absl::StrCat(duration.seconds(), "s");
}

Cell WhyCell(const std::string& rule) { return {rule.substr(rule.find('.') + 1)}; }

}  // namespace kverdict::decisions
