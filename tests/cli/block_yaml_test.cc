#include "input/block_yaml.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "input/yaml_to_json.h"

namespace kverdict::cli {
namespace {

// The documents, one a line, once libyaml has confirmed them and their lines.
std::optional<std::string> Convert(const std::string& yaml) {
  const std::optional<ConvertedYaml> block = BlockYamlToJson(yaml);
  if (!block.has_value()) return std::nullopt;
  ConvertedYaml expected;
  EXPECT_EQ(AnyYamlToJson(yaml, expected), absl::OkStatus()) << absl::CEscape(yaml);
  EXPECT_TRUE(*block == expected) << absl::CEscape(yaml);
  return absl::StrJoin(block->documents, "\n",
                       [](std::string* out, const YamlDocument& each) { *out += each.json; });
}

std::vector<std::pair<std::string, std::string>> WhatKubectlPrints() {
  return {
      {"items:\n- a: 1\n  b:\n    c: {}\n- d: []\nkind: List\n",
       R"({"items":[{"a":1,"b":{"c":{}}},{"d":[]}],"kind":"List"})"},
      {"- - a\n  - -1\n-\n  b:\n-\n", R"([["a",-1],{"b":null},null])"},
      {"---\na: 1 # one\n# two\n--- # three\n---\nb: c#d", "{\"a\":1}\n{\"b\":\"c#d\"}"},
      {"f:spec:\n  k:{\"type\":\"Ready\"}:\n    .: {}\n",
       R"({"f:spec":{"k:{\"type\":\"Ready\"}":{".":{}}}})"},
      {"? a long\n  key\n: b: 1\n  c: 2\nd: no\n", R"({"a long key":{"b":1,"c":2},"d":false})"},
      {"a: one  \n  - two\n\n  'three'\nb: 0644\n", R"({"a":"one - two\u000a'three'","b":420})"},
      {"'a''b': 'c: \\ \n\n  d\n  # e'\n", R"({"a'b":"c: \\\u000ad # e"})"},
      {"a: \"\\t\\\"\\x41\\u00e9\\U0001F3D4 \\\n  \\ b\\_\n  c\"\n",
       "{\"a\":\"\\u0009\\\"A\u00e9\U0001F3D4  b\u00a0 c\"}"},
      {"a: |\n\n  b: 1\n   # c\n\n\nd: |-\n  e\n", R"({"a":"\u000ab: 1\u000a # c\u000a","d":"e"})"},
      {"- |2+\n    a\n\n- |\n- |\n  b", R"(["  a\u000a\u000a","","b"])"},
      {"a:\r\n- |\r\n  b\r\n- \u00e9 \u2026\r\n", "{\"a\":[\"b\\u000a\",\"\u00e9 \u2026\"]}"},
  };
}

TEST(BlockYaml, ReadsWhatKubectlPrints) {
  for (const auto& [yaml, json] : WhatKubectlPrints()) EXPECT_EQ(Convert(yaml), json) << yaml;
}

TEST(BlockYaml, LeavesTheRestToLibyaml) {
  const std::string long_key(1025, 'k');
  std::string deep;
  for (int level = 0; level < 100'000; ++level) deep += "- ";
  // clang-format off
  const std::vector<std::string> texts = {
      "a: &x 1\nb: *x\n", "a: !!str 1\n", "a: [1]\n", "a: {b: 1}\n", "a: >\n  b\n", "a:\tb\n",
      "%YAML 1.1\n---\na: 1\n", "a: 1\n...\n", "--- a: 1\n", "text\n", "a: 1\na: 2\n", "a: b: c\n",
      "a: 1\n b: 2\n", "a:\n  b: 1\n c: 2\n", "a: 1\n- b\n", "a: 'cut", "a: 1\nb", "a: \"\\q\"\n",
      "a: \"\\ud83c\"\n", "a: 'b\n---\n'\n", "a: .inf\n", "a: \xFF\n", "a: b\rc: d\n", "a: \x7F\n",
      "a: b\xC2\x85", "a: b\u2028", "a: \uFEFF\n", "a: \xEF\xBF\xBE\n", "\u00a0a: 1\n",
      long_key + ": 1\n", "'" + long_key + "': 1\n", deep};
  // clang-format on
  for (const std::string& yaml : texts) {
    EXPECT_EQ(Convert(yaml), std::nullopt) << absl::CEscape(yaml.substr(0, 80));
  }
}

TEST(BlockYaml, AgreesWithLibyamlOnDamagedTexts) {
  const auto originals = WhatKubectlPrints();
  const std::vector<std::string> pieces = {"",   " ",  "  ", "\n", "\n ",   "\n  ", "\r\n", "- ",
                                           ": ", ":",  "? ", "#",  " #",    "'",    "\"",   "\\",
                                           "|",  "|1", "+",  "x",  "---\n", "{}",   "<<",   "\t"};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  int accepted = 0;
  for (int round = 0; round < 50'000 && !HasFailure(); ++round) {
    std::string yaml = originals[random() % originals.size()].first;
    if (random() % 4 == 0) yaml.resize(1 + (random() % yaml.size()));
    for (auto edits = 1 + (random() % 3); edits > 0; --edits) {
      const size_t at = random() % (yaml.size() + 1);
      const size_t removed = random() % 3;
      yaml.replace(at, removed, pieces[random() % pieces.size()]);
    }
    accepted += Convert(yaml).has_value() ? 1 : 0;
  }
  EXPECT_THAT(accepted, testing::AllOf(testing::Gt(10'000), testing::Lt(40'000)));
}

}  // namespace
}  // namespace kverdict::cli
