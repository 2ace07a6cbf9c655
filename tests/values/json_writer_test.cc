#include "values/json_writer.h"

#include <gtest/gtest.h>

namespace kverdict {
namespace {

std::string Sample(JsonWriter::Layout layout) {
  JsonWriter json(layout);
  json.BeginObject().Key("a\"").String("b\n").Key("none").BeginObject().End();
  json.Key("list").BeginArray().Number(-1).BeginArray().End().Null();
  return std::move(json).Take();
}

TEST(JsonWriter, SeparatesEscapesAndCloses) {
  EXPECT_EQ(Sample(JsonWriter::Layout::kCompact),
            R"({"a\"":"b\u000a","none":{},"list":[-1,[],null]})");
}

TEST(JsonWriter, Indents) {
  EXPECT_EQ(Sample(JsonWriter::Layout::kIndented), R"({
 "a\"": "b\u000a",
 "none": {},
 "list": [
  -1,
  [],
  null
 ]
})");
}

}  // namespace
}  // namespace kverdict
