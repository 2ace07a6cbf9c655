#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "decisions/restrictions/core/evaluation.h"

// One field of one container on its way through steps 3 to 6.
namespace kverdict::restrictions {

// Whether the recommendation says anything about the field, if only through a scaled limit.
bool IsRecommended(const Container& container, Field field);

// What the recommendation asks for a recommended field. A scaled limit follows its request in
// `requests`.
Amount StartingValue(const Container& container, Field field, const Values& requests);

// A rule's objection to a proposed value.
struct Objection {
  const Rule& rule;
  Amount bound;  // The value that the rule allows.
  absl::string_view origin = {};
  std::string reason = {};  // The start of the message, without a full stop.
  absl::string_view remedy = {};
};

struct Proposal {
  Evaluation& run;
  const Container& container;
  Field field;
  Amount value;

  Resource resource() const { return ResourceOf(field); }
  Amount current() const { return container.current[field]; }
  const FieldSettings& settings() const { return run.SettingsOf(container).fields[field]; }

  bool Above(Amount bound) const { return Level(field, value) > Level(field, bound); }
  bool Below(Amount bound) const { return Level(field, value) < Level(field, bound); }
  bool Falls() const { return Below(current()); }

  // The entry for an objection to `value`, with the bound as its threshold.
  Entry EntryFor(const Objection& objection) const;

  // Lists the objection, and moves `value` to its bound.
  void YieldTo(const Objection& objection);
};

}  // namespace kverdict::restrictions
