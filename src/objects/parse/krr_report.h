// The report that `krr simple -f json` writes. docs/reference/krr.md has the rules.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "kverdict/objects.h"
#include "simdjson.h"

namespace kverdict::kube {

// For a document without a kind.
bool IsKrrReport(simdjson::dom::object document);

struct KrrReport {
  std::vector<std::string> scans;    // Each the JSON text of a KrrScan.
  std::vector<std::string> skipped;  // A sentence on each thing that is left out.
};

// Looks at nothing but `scans`: the report's `config` may hold credentials.
KrrReport ReadKrrReport(simdjson::dom::object report, const DocumentOrigin& origin);

}  // namespace kverdict::kube
