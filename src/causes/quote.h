// What controllers wrote, read leniently and repeated at a bounded length. A value of the wrong
// type counts as absent.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "objects/json.h"
#include "objects/object.h"
#include "values/finding.h"

namespace kverdict::causes {

// What ConditionOf reads. Declare it for each kind that it is called on.
inline constexpr absl::string_view kConditionFields = R"(
    status{conditions{type,status,reason,message,severity,lastTransitionTime},
           v1beta2{conditions{type,status,reason,message,severity,lastTransitionTime}}})";

// All empty if the object lacks it.
struct Condition {
  absl::string_view type;
  absl::string_view status;
  absl::string_view reason;
  absl::string_view message;
  std::optional<absl::Time> since;
  absl::string_view severity = {};  // Only in Cluster API v1beta1 and OpenShift.

  bool present() const { return !type.empty(); }
  bool is_true() const { return status == "True"; }
  bool is_false() const { return status == "False"; }
};

// A string's content. Empty for anything else.
absl::string_view TextOf(const kube::Json& value);
std::optional<absl::Time> TimeOf(const kube::Json& value);

// One entry of a list of conditions.
Condition ReadCondition(const kube::Json& entry);

// The first of this type in `status.v1beta2.conditions` if that has one, else in
// `status.conditions`.
Condition ConditionOf(const kube::Object& object, absl::string_view type);

// The first entries of a list. Real lists are short, and many Machines may share one object.
absl::Span<const kube::Json> FirstEntries(const kube::Json& list);

// Whether the status is the bad one: `True` for types such as `DiskPressure`, else `False`. States
// that are neither good nor bad, such as `Deleting` and `Paused`, never are.
bool IsBad(const Condition& condition);

// Whether the words tell of a failure, rather than of work that takes its time.
bool SoundsLikeFailure(absl::string_view text);
bool ReportsFailure(const Condition& condition);

// Also true if it does not say since when.
inline bool HasLasted(const Condition& condition, absl::Duration duration, absl::Time now) {
  return !condition.since || now - *condition.since >= duration;
}

// Trouble that is younger than this often ends by itself, so it is only a note.
inline constexpr absl::Duration kGrace = absl::Minutes(5);

inline constexpr size_t kMaxQuoteBytes = 600;

// A message in double quotes, on one line, without list markers or control characters. Past
// kMaxQuoteBytes its middle is left out, as a wrapped error ends with its cause.
std::string QuoteText(absl::string_view message);

// `Drained=False for 3h (DrainError): "cannot evict pod"`, less what the condition lacks.
std::string Quote(const Condition& condition, absl::Time now);

// Whether one of the findings quotes the condition already.
bool IsQuotedIn(const Findings& findings, const Condition& condition);

// How long ago, roughly: 45s, 12m, 3h, 3h20m, 2d. Never negative.
std::string Age(absl::Time since, absl::Time now);
std::string Roughly(absl::Duration duration);

}  // namespace kverdict::causes
