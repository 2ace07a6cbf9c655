#include "causes/quote.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes {
namespace {

using kube::Json;

constexpr size_t kMaxEntries = 128;

// In lower case.
constexpr auto kFailureWords = std::to_array<absl::string_view>(
    {"fail",         "error",      "invalid", "denied",  "forbidden", "unauthori",
     "insufficient", "exceed",     "quota",   "timeout", "timed out", "notfound",
     "not found",    "cannot",     "can't",   "unable",  "could not", "refus",
     "reject",       "blocked",    "violat",  "expired", "exhausted", "no available",
     "terminated",   "unsupported"});

constexpr auto kNeutralTypes = std::to_array<absl::string_view>(
    {"Deleting", "Paused", "Updating", "RollingOut", "ScalingUp", "ScalingDown", "Remediating",
     "Progressing", "UpToDate", "MachinesUpToDate", "MachinesSpecUpToDate"});

constexpr auto kEndingsOfTrouble = std::to_array<absl::string_view>(
    {"Pressure", "Unavailable", "Deadlock", "ReadonlyFilesystem", "Failure", "Failed", "Degraded",
     "Error", "Frozen", "Problem", "Unhealthy"});

bool ContinuesCharacter(char byte) { return (static_cast<uint8_t>(byte) & 0xC0U) == 0x80U; }

// At most about `bytes` of it: the first two thirds and the last third, cut between characters.
std::string Abridged(absl::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  size_t head = bytes / 3 * 2;
  size_t tail = text.size() - bytes / 3;
  while (head > 0 && ContinuesCharacter(text[head])) --head;
  while (tail < text.size() && ContinuesCharacter(text[tail])) ++tail;
  return absl::StrCat(text.substr(0, head), " [...] ", text.substr(tail));
}

std::string Flattened(absl::string_view text) {
  std::string flat;
  for (absl::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    line = absl::StripPrefix(absl::StripAsciiWhitespace(line), "* ");
    if (!flat.empty()) flat += flat.back() == ':' || flat.back() == '.' ? " " : "; ";
    for (const char byte : line) {
      const bool blank = byte == ' ' || absl::ascii_iscntrl(static_cast<unsigned char>(byte));
      if (!blank || (!flat.empty() && flat.back() != ' ')) flat += blank ? ' ' : byte;
    }
  }
  return flat;
}

Condition FindIn(const Json& list, absl::string_view type) {
  for (const Json& entry : FirstEntries(list)) {
    if (TextOf(entry["type"]) == type) return ReadCondition(entry);
  }
  return {};
}

std::string TypeAndStatus(const Condition& condition) {
  return OneLine(absl::StrCat(Echo(condition.type), "=", Echo(condition.status)));
}

}  // namespace

absl::string_view TextOf(const Json& value) {
  return value.type() == Json::Type::kString ? value.text() : absl::string_view();
}

std::optional<absl::Time> TimeOf(const Json& value) {
  if (TextOf(value).empty()) return std::nullopt;
  const absl::StatusOr<absl::Time> time = ParseTime(value.text());
  return time.ok() && *time > absl::UnixEpoch() ? std::optional(*time) : std::nullopt;
}

absl::Span<const Json> FirstEntries(const Json& list) {
  if (list.type() != Json::Type::kArray) return {};
  return list.children().subspan(0, kMaxEntries);
}

Condition ReadCondition(const Json& entry) {
  return {.type = TextOf(entry["type"]),
          .status = TextOf(entry["status"]),
          .reason = TextOf(entry["reason"]),
          .message = TextOf(entry["message"]),
          .since = TimeOf(entry["lastTransitionTime"]),
          .severity = TextOf(entry["severity"])};
}

Condition ConditionOf(const kube::Object& object, absl::string_view type) {
  const Json& status = object.json["status"];
  const Condition newer = FindIn(status["v1beta2"]["conditions"], type);
  return newer.present() ? newer : FindIn(status["conditions"], type);
}

bool IsBad(const Condition& condition) {
  if (!condition.present() || absl::c_linear_search(kNeutralTypes, condition.type)) return false;
  const bool names_trouble = absl::c_any_of(kEndingsOfTrouble, [&](absl::string_view ending) {
    return absl::EndsWith(condition.type, ending);
  });
  return names_trouble ? condition.is_true() : condition.is_false();
}

bool SoundsLikeFailure(absl::string_view text) {
  const std::string lower = absl::AsciiStrToLower(Abridged(text, kMaxQuoteBytes));
  return absl::c_any_of(kFailureWords,
                        [&](absl::string_view word) { return absl::StrContains(lower, word); });
}

bool ReportsFailure(const Condition& condition) {
  return condition.severity == "Error" || SoundsLikeFailure(condition.reason) ||
         SoundsLikeFailure(condition.message);
}

std::string QuoteText(absl::string_view message) {
  const std::string flat = Flattened(Abridged(message, 4 * kMaxQuoteBytes));
  return absl::StrCat("\"", OneLine(Abridged(flat, kMaxQuoteBytes)), "\"");
}

std::string Quote(const Condition& condition, absl::Time now) {
  std::string text = TypeAndStatus(condition);
  if (condition.since) absl::StrAppend(&text, " for ", Age(*condition.since, now));
  if (!condition.reason.empty()) absl::StrAppend(&text, " (", OneLine(Echo(condition.reason)), ")");
  if (!condition.message.empty()) absl::StrAppend(&text, ": ", QuoteText(condition.message));
  return text;
}

bool IsQuotedIn(const Findings& findings, const Condition& condition) {
  const std::string quote =
      condition.message.empty() ? TypeAndStatus(condition) : QuoteText(condition.message);
  return absl::c_any_of(findings, [&](const v1::Finding& finding) {
    return absl::StrContains(finding.message(), quote);
  });
}

std::string Age(absl::Time since, absl::Time now) { return Roughly(now - since); }

std::string Roughly(absl::Duration duration) {
  duration = std::max(duration, absl::ZeroDuration());
  const absl::Duration unit = duration >= absl::Hours(48)    ? absl::Hours(24)
                              : duration >= absl::Hours(10)  ? absl::Hours(1)
                              : duration >= absl::Minutes(2) ? absl::Minutes(1)
                                                             : absl::Seconds(1);
  return DurationText(absl::Trunc(duration, unit));
}

}  // namespace kverdict::causes
