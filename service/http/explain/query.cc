#include "http/explain/query.h"

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "cli/names.h"
#include "http/wire/message.h"
#include "terminal/terminal.h"
#include "values/errors.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::server::http {
namespace {

using Shape = Parameter::Shape;

template <typename Named>
std::string NamesOf(absl::Span<const Named> all) {
  return absl::StrJoin(
      all, ", ", [](std::string* out, const Named& each) { absl::StrAppend(out, each.name); });
}

absl::Status StoreNow(absl::string_view value, Query& query) {
  absl::StatusOr<cli::NowFlag> now = cli::ParseNowFlag(value);
  if (!now.ok()) return absl::InvalidArgumentError(ProblemOf(now.status()));
  query.now = *std::move(now);
  return absl::OkStatus();
}

absl::Status StoreFormat(absl::string_view value, Query& query) {
  query.format = report::FindFormat(value);
  if (query.format != nullptr) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(value), " is not one of ", NamesOf(report::Formats())));
}

absl::Status StoreDecision(absl::string_view value, Query& query) {
  const absl::StatusOr<v1::Decision> decision = cli::ParseDecision(value);
  if (decision.ok()) query.options.add_decisions(*decision);
  return decision.status();
}

absl::Status StoreThreshold(absl::string_view value, google::protobuf::Duration& threshold) {
  const absl::StatusOr<absl::Duration> duration = ParseGoDuration(value);
  if (!duration.ok() || *duration == absl::ZeroDuration()) {
    return absl::InvalidArgumentError(Quoted(value) + " is not a duration above 0, such as 30m");
  }
  SetDuration(*duration, threshold);
  return absl::OkStatus();
}

constexpr auto kParameters = std::to_array<Parameter>({
    {"now", Shape::kText,
     "An RFC 3339 time, `latest` for the newest time in the input, or an offset such as `+10m` or "
     "`latest+1h`. Default: the server's clock.",
     StoreNow},
    {"format", Shape::kText, "The answer's format. Default: `json`.", StoreFormat},
    {"decision", Shape::kList, "Make only these decisions. Default: all but `policy`.",
     StoreDecision},
    {"namespace", Shape::kList, "Decide only subjects in these namespaces.",
     [](absl::string_view value, Query& query) {
       query.options.add_namespaces(std::string(value));
       return absl::OkStatus();
     }},
    {"name", Shape::kList, "Decide only subjects with these names.",
     [](absl::string_view value, Query& query) {
       query.options.add_names(std::string(value));
       return absl::OkStatus();
     }},
    {"nodes_complete", Shape::kSwitch, "The input holds every Node, so an absent one was deleted.",
     [](absl::string_view value, Query& query) {
       query.options.set_nodes_complete(value == "true");
       return absl::OkStatus();
     }},
    {"all_subjects", Shape::kSwitch,
     "Also decide further kinds of subject, as formats for people always do.",
     [](absl::string_view value, Query& query) {
       query.options.set_all_subjects(value == "true");
       return absl::OkStatus();
     }},
    {"stuck_after", Shape::kText, "A Machine that has waited this long is stuck. Default: `1h`.",
     [](absl::string_view value, Query& query) {
       return StoreThreshold(value, *query.options.mutable_stuck_after());
     }},
    {"deletion_stuck_after", Shape::kText,
     "A deletion that has taken this long is stuck. Default: `6h`.",
     [](absl::string_view value, Query& query) {
       return StoreThreshold(value, *query.options.mutable_deletion_stuck_after());
     }},
    {"verbose", Shape::kSwitch, "In a report, also show the findings of healthy subjects.",
     [](absl::string_view value, Query& query) {
       query.verbose = value == "true";
       return absl::OkStatus();
     }},
});

const Parameter* FindParameter(absl::string_view name) {
  for (const Parameter& parameter : kParameters) {
    if (cli::SameName(parameter.name, name)) return &parameter;
  }
  return nullptr;
}

absl::Status Store(const Parameter& parameter, absl::string_view encoded, Query& query) {
  const std::optional<std::string> decoded = PercentDecoded(encoded);
  if (!decoded.has_value()) {
    return absl::InvalidArgumentError(Shown(encoded) + " has a % without two hexadecimal digits");
  }
  const std::string value = Printable(*decoded);
  if (parameter.shape == Shape::kSwitch && value != "true" && value != "false") {
    return absl::InvalidArgumentError(Quoted(value) + " is not true or false");
  }
  const int most_splits = parameter.shape == Shape::kList ? static_cast<int>(value.size()) : 0;
  for (const absl::string_view item : absl::StrSplit(value, absl::MaxSplits(',', most_splits))) {
    // It is most often an unset shell variable.
    if (item.empty()) return absl::InvalidArgumentError("the value is empty");
    KVERDICT_RETURN_IF_ERROR(parameter.store(item, query));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Span<const Parameter> Parameters() { return kParameters; }

absl::Status ParseQuery(absl::string_view text, Query& query) {
  absl::flat_hash_set<const Parameter*> given;
  for (const absl::string_view pair : absl::StrSplit(text, '&', absl::SkipEmpty())) {
    const absl::string_view name = pair.substr(0, pair.find('='));
    const Parameter* parameter = FindParameter(PercentDecoded(name).value_or(""));
    if (parameter == nullptr) {
      return InvalidField(name.empty() ? "query" : Echo(Printable(name)),
                          "no such parameter; there are " + NamesOf(Parameters()));
    }
    if (!given.insert(parameter).second && parameter->shape != Shape::kList) {
      return InvalidField(parameter->name, "is given twice");
    }
    const absl::string_view alone = parameter->shape == Shape::kSwitch ? "true" : "";
    const absl::string_view value = name == pair ? alone : pair.substr(name.size() + 1);
    KVERDICT_RETURN_IF_ERROR(AtField(parameter->name, Store(*parameter, value, query)));
  }
  if (query.format->for_people) query.options.set_all_subjects(true);
  return absl::OkStatus();
}

}  // namespace kverdict::server::http
