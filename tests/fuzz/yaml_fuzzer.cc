// Whatever the reader of block YAML accepts, libyaml accepts too, with the same JSON and lines.

#include <optional>

#include "fuzz/require.h"
#include "input/block_yaml.h"
#include "input/yaml_to_json.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace cli = kverdict::cli;
  const absl::string_view yaml = kverdict::fuzz::AsText(data, size);
  const std::optional<cli::ConvertedYaml> block = cli::BlockYamlToJson(yaml);
  if (!block.has_value()) return 0;
  cli::ConvertedYaml expected;
  const absl::Status status = cli::AnyYamlToJson(yaml, expected);
  kverdict::fuzz::Require(status.ok(), status.message());
  kverdict::fuzz::Require(*block == expected, "both readers give the same");
  return 0;
}
