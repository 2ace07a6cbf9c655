// YAML to JSON, the way kubectl reads it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace kverdict::cli {

struct YamlDocument {
  std::string json;
  // As DocumentOrigin has them.
  uint32_t line = 0;
  std::vector<uint32_t> item_lines;

  bool operator==(const YamlDocument&) const = default;
};

struct ConvertedYaml {
  std::vector<YamlDocument> documents;  // Those that are not empty.
  // What anchors, aliases and merge keys copied, also when the conversion failed.
  size_t alias_bytes = 0;

  bool operator==(const ConvertedYaml&) const = default;
};

// Converts UTF-8 `yaml`, expanding aliases and merge keys. An error starts with "line N: ". A key
// given twice is an error: it usually means that a `---` is missing, and an object would be lost.
absl::Status YamlToJson(absl::string_view yaml, ConvertedYaml& converted);

// The same by libyaml alone, which YamlToJson asks about all that BlockYamlToJson declines.
absl::Status AnyYamlToJson(absl::string_view yaml, ConvertedYaml& converted);

}  // namespace kverdict::cli
