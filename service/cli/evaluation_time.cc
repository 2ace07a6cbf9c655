#include "cli/evaluation_time.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/civil_time.h"
#include "objects/rules.h"
#include "values/errors.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::cli {
namespace {

constexpr absl::Duration kStaleAfter = absl::Hours(1);

absl::Time WholeSecond(absl::Time time) { return absl::FromUnixSeconds(absl::ToUnixSeconds(time)); }

std::optional<absl::Time> NewestObservation(const Evidence& evidence) {
  std::optional<absl::Time> newest = evidence.dump.objects.newest_observation();
  for (const WorkloadSnapshot& workload : evidence.workloads) {
    newest = std::max(newest, workload.snapshot.objects.newest_observation());
  }
  return newest;
}

absl::StatusOr<EvaluationTime> BaseTime(const NowFlag& flag, absl::Time clock, Evidence& evidence) {
  if (flag.base == NowFlag::Base::kGiven) return EvaluationTime{flag.given, "--now"};
  const std::optional<absl::Time> newest = NewestObservation(evidence);
  if (const auto future = evidence.dump.objects.impossible_observation()) {
    AddFinding(evidence.warnings, rules::input::kFutureTime,
               absl::StrCat("The input records the time ", TimeText(*future),
                            ", which by the system clock is still to come."));
  }
  if (flag.base == NowFlag::Base::kLatest) {
    if (newest.has_value()) return EvaluationTime{*newest, "latest in the input"};
    return EvaluationTime{WholeSecond(clock), "system clock; the input has no past time"};
  }
  const bool live = !evidence.live_scope.empty();
  if (!live && evidence.gather_time.has_value()) {
    return EvaluationTime{*evidence.gather_time, "must-gather timestamp"};
  }
  if (!live && newest.has_value() && clock - *newest > kStaleAfter) {
    const absl::Duration age = clock - *newest;
    const absl::Duration unit = age > absl::Hours(48) ? absl::Hours(24) : absl::Minutes(1);
    AddFinding(evidence.warnings, rules::input::kStale,
               absl::StrCat("The newest time in the input is ", TimeText(*newest), ", ",
                            DurationText(absl::Trunc(age, unit)),
                            " ago. By the clock, every timer seems to have expired."));
  }
  return EvaluationTime{WholeSecond(clock), "system clock"};
}

}  // namespace

absl::StatusOr<NowFlag> ParseNowFlag(absl::string_view text) {
  NowFlag flag;
  if (const absl::StatusOr<absl::Time> given = ParseTime(text); given.ok()) {
    flag.base = NowFlag::Base::kGiven;
    flag.given = *given;
    return flag;
  }
  absl::string_view rest = text;
  if (absl::ConsumePrefix(&rest, "latest")) flag.base = NowFlag::Base::kLatest;
  if (rest.empty()) return flag;
  const absl::StatusOr<absl::Duration> distance = ParseGoDuration(rest.substr(1));
  if (!distance.ok() || (rest.front() != '+' && rest.front() != '-')) {
    return InvalidField("--now", absl::StrCat(Quoted(text),
                                              " is not a time; write 2026-03-10T12:00:00Z, latest, "
                                              "or an offset such as +10m or latest+1h30m"));
  }
  flag.offset = rest.front() == '-' ? -*distance : *distance;
  flag.offset_text = std::string(rest);
  return flag;
}

absl::StatusOr<EvaluationTime> ChooseTime(const NowFlag& flag, absl::Time clock,
                                          Evidence& evidence) {
  absl::StatusOr<EvaluationTime> chosen = BaseTime(flag, clock, evidence);
  if (!chosen.ok()) return chosen;
  chosen->time += flag.offset;
  if (!flag.offset_text.empty()) absl::StrAppend(&chosen->source, " ", flag.offset_text);
  // An earlier time would count as unset, and silently become the clock's.
  if (chosen->time <= absl::UnixEpoch() ||
      absl::ToCivilYear(chosen->time, absl::UTCTimeZone()).year() > 9999) {
    return InvalidField(
        "--now",
        absl::StrCat(TimeText(chosen->time), " is not after 1970-01-01 and before the year 10000"));
  }
  return chosen;
}

std::optional<absl::Time> GatherTime(absl::string_view timestamp_file) {
  std::optional<absl::Time> latest;
  // Each line is Go's form: 2021-08-03 12:14:13.632016778 +0200 CEST m=+138.368642668
  for (const absl::string_view line : absl::StrSplit(timestamp_file, '\n')) {
    const std::vector<absl::string_view> words = absl::StrSplit(line, absl::MaxSplits(' ', 3));
    absl::Time time;
    if (words.size() >= 3 &&
        absl::ParseTime("%Y-%m-%d %H:%M:%E*S %z",
                        absl::StrCat(words[0], " ", words[1], " ", words[2]), &time, nullptr)) {
      latest = std::max(latest, std::optional(WholeSecond(time)));
    }
  }
  return latest;
}

}  // namespace kverdict::cli
