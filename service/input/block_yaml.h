// The block style in which kubectl prints YAML, read several times as fast as libyaml reads it.
#pragma once

#include <optional>

#include "absl/strings/string_view.h"
#include "input/yaml_to_json.h"

namespace kverdict::cli {

// Exactly what AnyYamlToJson gives, or nothing. It declines every text with an error, so libyaml
// alone says what is broken and where. It also declines what kubectl never prints: anchors,
// aliases, tags, directives, `>`, flow collections other than `{}` and `[]`, and tabs.
std::optional<ConvertedYaml> BlockYamlToJson(absl::string_view yaml);

}  // namespace kverdict::cli
