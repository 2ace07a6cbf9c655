#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <simdjson.h>

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "input/yaml_to_json.h"
#include "objects/parse/json_scanner.h"
#include "objects/parse/parse_tree.h"
#include "values/json_text.h"

namespace kverdict::cli {
namespace {

using ::testing::HasSubstr;
using Rows = std::vector<std::pair<std::string, std::string>>;

// The documents, one a line, or the error.
std::string Convert(const std::string& yaml) {
  ConvertedYaml converted;
  const absl::Status status = YamlToJson(yaml, converted);
  if (!status.ok()) return std::string(status.message());
  return absl::StrJoin(converted.documents, "\n",
                       [](std::string* out, const YamlDocument& each) { *out += each.json; });
}

// The right side is what kubectl 1.34 reads.
TEST(YamlToJson, TypesScalarsAsKubectlDoes) {
  // clang-format off
  const Rows rows = {
      {"yes", "true"}, {"On", "true"}, {"y", "true"}, {"NO", "false"}, {"False", "false"},
      {"yEs", R"("yEs")"}, {"'no'", R"("no")"}, {"~", "null"}, {"", "null"}, {"NULL", "null"},
      {"12", "12"}, {"+12", "12"}, {"-12", "-12"}, {"0", "0"}, {"1_000", "1000"}, {"0644", "420"},
      {"0o17", "15"}, {"0x1F", "31"}, {"-0b101", "-5"}, {"089", "89"}, {"0x", R"("0x")"},
      {"9223372036854775807", "9223372036854775807"},
      {"1.5", "1.5"}, {"3.0", "3"}, {".5", "0.5"}, {"1.", "1"}, {"1e3", "1000"}, {"-2.5E-1", "-0.25"},
      {"1e999", R"("1e999")"}, {"1.2.3", R"("1.2.3")"}, {"12:30", R"("12:30")"}, {"_1", R"("_1")"},
      {"250m", R"("250m")"}, {"40%", R"("40%")"}, {"1e", R"("1e")"}, {"inf", R"("inf")"},
      {"2026-03-10T12:00:00Z", R"("2026-03-10T12:00:00Z")"}, {"2026-03-10", R"("2026-03-10")"},
      {"!!str 12", R"("12")"}, {"!!int '12'", "12"}, {"!custom 12", R"("12")"}, {"<<", R"("<<")"},
  };
  // clang-format on
  for (const auto& [yaml, json] : rows) {
    EXPECT_EQ(Convert("v: " + yaml), absl::StrCat(R"({"v":)", json, "}")) << yaml;
  }
}

TEST(YamlToJson, ConvertsStructure) {
  const Rows rows = {
      {"a: []\nb: {}\nc: [[1], {d: 2}]", R"({"a":[],"b":{},"c":[[1],{"d":2}]})"},
      {"1: a\non: b", R"({"1":"a","true":"b"})"},
      {R"(a: "\"\\,")", R"({"a":"\"\\,"})"},
      {"---\n---\na: 1\n---\n# none\n---\n[2]", "{\"a\":1}\n[2]"},
      {"- &x 1\n- *x\n- &x [*x]\n- *x", "[1,1,[1],[1]]"},
      {"&k a: {*k : 1}", R"({"a":{"a":1}})"},
      {"- &m {a: 1, b: 1}\n- {b: 2, <<: *m}", R"([{"a":1,"b":1},{"b":2,"a":1}])"},
      {"<<: [{a: 1}, {a: 2, b: 2}]", R"({"a":1,"b":2})"},
      {"- <<: &m {<<: {a: 1}}\n- *m", R"([{"a":1},{"a":1}])"},
      {"'<<': {a: 1}", R"({"<<":{"a":1}})"},
  };
  for (const auto& [yaml, json] : rows) EXPECT_EQ(Convert(yaml), json) << yaml;
}

TEST(YamlToJson, RefusesWhatJsonCannotHold) {
  const std::string deep = std::string(100, '[') + std::string(100, ']');
  const Rows rows = {
      {"a: 1\nb: -.inf", "line 2: -.inf is not a number"},
      {"~: 1", "line 1: a key is empty or null"},
      {"[a]: 1", "used as a key"},
      {"1: a\n'1': b", R"(line 2: the key "1" is given twice)"},
      {"<<: 1", "neither a mapping nor a list of mappings"},
      {"a: &self [*self]", "*self has no finished anchor"},
      {"a: &x 1\n---\nb: *x", "line 3: the alias *x"},
      {absl::StrCat("a: &x ", deep, "\nb: ", std::string(28, '['), "*x"), "nesting limit"},
  };
  for (const auto& [yaml, error] : rows) EXPECT_THAT(Convert(yaml), HasSubstr(error)) << yaml;
}

TEST(SplitJson, AgreesWithTheParserOnWhatIsOneValue) {
  const std::string original =
      R"({"first": [0, -1.5e+2, true, false, null, {}, []],)"
      "\n        "
      R"("items": [{"second": "a long text with \"quotes\", \\ and \u00e9"}, "\ud83c\udfd4"],)"
      R"("last": [1e308, 18446744073709551615]})";
  const std::string alphabet = "{}[]\",:\\ \n01-+.etu";
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  simdjson::dom::parser parser;
  int valid = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text = original;
    for (auto edits = random() % 3; edits > 0; --edits) {
      const size_t at = random() % text.size();
      const size_t removed = random() % 2;
      const size_t added = random() % 2;
      text.replace(at, removed, added, alphabet[random() % alphabet.size()]);
    }
    const auto values = kube::SplitJson(text);
    const bool accepted = values.ok() && values->size() == 1;
    const simdjson::padded_string padded(text);
    simdjson::dom::element root;
    ASSERT_EQ(accepted, kube::ParseTree(parser, padded, root) == simdjson::SUCCESS) << text;
    valid += accepted ? 1 : 0;
  }
  EXPECT_THAT(valid, testing::AllOf(testing::Gt(5'000), testing::Lt(15'000)));
}

TEST(SplitJson, FindsARepeatedKeyOfAnyLength) {
  for (size_t size = 0; size < 40; ++size) {
    const std::string key = absl::StrCat("\"", std::string(size, 'k'), "\"");
    // What follows the two keys is in order.
    const std::string twice = absl::StrCat("{", key, ":1,", key, ":2}");
    for (const std::string& text : {twice, twice + std::string(16, ' ')}) {
      EXPECT_THAT(std::string(kube::SplitJson(text).status().message()), HasSubstr("twice"))
          << text;
    }
    EXPECT_TRUE(kube::SplitJson(absl::StrCat("{", key, ":1,\"k", key.substr(1), ":2}")).ok());
  }
}

TEST(SplitJson, FindsInvalidUtf8InAnyRunOfALongList) {
  const std::string item = absl::StrCat("\"\u00e9", std::string(300'000, 'x'), "\"");
  for (size_t line = 1; line <= 4; ++line) {
    std::vector<std::string> lines = {"{\"items\": [" + item, item, item + "]", "\"z\": 1}"};
    EXPECT_TRUE(kube::SplitJson(absl::StrJoin(lines, ",\n")).ok());
    lines[line - 1].insert(lines[line - 1].rfind('"'), "\xFF");
    EXPECT_THAT(std::string(kube::SplitJson(absl::StrJoin(lines, ",\n")).status().message()),
                HasSubstr(absl::StrCat("line ", line, ": invalid UTF-8")));
  }
}

TEST(JsonText, FindsEachSpecialByteAtEachPlace) {
  for (int byte = 0; byte < 256; ++byte) {
    const bool special = byte < 0x20 || byte == '"' || byte == '\\';
    for (size_t at = 0; at < 40; ++at) {
      std::string text(40, 'x');
      text[at] = static_cast<char>(byte);
      ASSERT_EQ(EndOfPlainJsonText(text, 0), special ? at : text.size()) << byte;
    }
  }
}

TEST(JsonText, TellsKeysApartByAnyByte) {
  for (size_t size = 0; size < 40; ++size) {
    const std::string key(size, 'k');
    EXPECT_TRUE(IsSameKey(key, std::string(size, 'k')));
    EXPECT_FALSE(IsSameKey(key, key + "k"));
    for (size_t at = 0; at < size; ++at) {
      EXPECT_FALSE(IsSameKey(key, std::string(key).replace(at, 1, "x"))) << size << " " << at;
    }
  }
}

}  // namespace
}  // namespace kverdict::cli
