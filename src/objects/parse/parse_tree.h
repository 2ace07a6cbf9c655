#pragma once

#include <string_view>

#include "simdjson.h"

namespace kverdict::kube {

// Parses `json`, which simdjson's padding must follow. `root` lives until `parser` is used again.
//
// simdjson alone refuses an integer that does not fit 64 bits. Here it is a double, as it is to
// Kubernetes, which prints them: a CustomResourceDefinition's `"maximum": 18446744073709552000`.
simdjson::error_code ParseTree(simdjson::dom::parser& parser, std::string_view json,
                               simdjson::dom::element& root);

}  // namespace kverdict::kube
