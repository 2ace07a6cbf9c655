#include "causes/owner/semver.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "values/text.h"

namespace kverdict::causes::owner {
namespace {

using Parts = std::vector<absl::string_view>;

Parts Split(absl::string_view text) {
  if (text.empty()) return {};
  return absl::StrSplit(text, '.');
}

bool ReadNumber(absl::string_view text, uint64_t& number) {
  return absl::c_all_of(text, [](char c) { return absl::ascii_isdigit(c); }) &&
         absl::SimpleAtoi(text, &number);
}

// Moves what follows `separator` from `text` to `tag`. False if that is no valid tag.
bool CutTag(char separator, absl::string_view& text, absl::string_view& tag) {
  const size_t at = text.find(separator);
  if (at == absl::string_view::npos) return true;
  tag = text.substr(at + 1);
  text = text.substr(0, at);
  return !tag.empty() && absl::c_all_of(Split(tag), [](absl::string_view part) {
    return !part.empty() &&
           absl::c_all_of(part, [](char c) { return absl::ascii_isalnum(c) || c == '-'; });
  });
}

bool TagRises(absl::string_view from_tag, absl::string_view to_tag, bool words_have_order) {
  const Parts from = Split(from_tag);
  const Parts to = Split(to_tag);
  for (size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
    uint64_t from_number = 0;
    uint64_t to_number = 0;
    const bool from_is_number = ReadNumber(from[i], from_number);
    if (from_is_number != ReadNumber(to[i], to_number)) return from_is_number;
    if (from_is_number && from_number != to_number) return to_number > from_number;
    if (!from_is_number && from[i] != to[i]) return !words_have_order || to[i] > from[i];
  }
  return to.size() > from.size();
}

auto Numbers(const Semver& version) {
  return std::tie(version.major_number, version.minor_number, version.patch_number);
}

}  // namespace

absl::StatusOr<Semver> ParseSemver(absl::string_view text) {
  Semver version{.text = text};
  absl::string_view rest = absl::StripPrefix(absl::StripAsciiWhitespace(text), "v");
  bool valid = text.size() <= kMaxEchoBytes && CutTag('+', rest, version.build) &&
               CutTag('-', rest, version.pre_release);
  const Parts parts = valid ? Split(rest) : Parts();
  const std::array numbers = {&version.major_number, &version.minor_number, &version.patch_number};
  const bool tagged = !version.build.empty() || !version.pre_release.empty();
  valid = parts.size() >= (tagged ? numbers.size() : 1) && parts.size() <= numbers.size();
  for (size_t i = 0; valid && i < parts.size(); ++i) valid = ReadNumber(parts[i], *numbers[i]);
  if (valid) return version;
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(text), " is not a version such as v1.33.4"));
}

bool IsUpgrade(const Semver& from, const Semver& to) {
  if (Numbers(from) != Numbers(to)) return Numbers(to) > Numbers(from);
  if (from.pre_release == to.pre_release) {
    return TagRises(from.build, to.build, /*words_have_order=*/false);
  }
  if (from.pre_release.empty() || to.pre_release.empty()) return to.pre_release.empty();
  return TagRises(from.pre_release, to.pre_release, /*words_have_order=*/true);
}

}  // namespace kverdict::causes::owner
