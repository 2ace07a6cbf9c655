#pragma once

#include <optional>

#include "absl/strings/string_view.h"
#include "decisions/restrictions/core/evaluation.h"
#include "decisions/restrictions/core/other_resources.h"

namespace kverdict::restrictions {

// A resource as messages name it. The others are counted as memory is.
struct Named {
  Resource counted_as;
  absl::string_view name;
};

// The entry for the first of the range's bounds that the pair breaches. Its message is the reason.
std::optional<Entry> Breach(const Range& range, const Named& resource, const RequestAndLimit& pair,
                            absl::string_view scope);

}  // namespace kverdict::restrictions
