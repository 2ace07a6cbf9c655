#include "values/text.h"

#include <string>

#include "gmock/gmock.h"
#include "kverdict/error.h"
#include "values/errors.h"
#include "values/int_or_percent.h"

namespace kverdict {
namespace {

TEST(Text, EchoCutsBetweenCharacters) {
  EXPECT_EQ(Echo(std::string(256, 'a')).size(), 256);
  EXPECT_EQ(Echo(std::string(257, 'a')).size(), 256);
  EXPECT_EQ(Echo(std::string(255, 'a') + "\u00e9").size(), 255);
}

TEST(Text, NamesUpToFive) {
  EXPECT_EQ(NameSome({"a"}), "a");
  EXPECT_EQ(NameSome({"a", "b", "c", "d", "e"}), "a, b, c, d and e");
  EXPECT_EQ(NameSome({"a", "b", "c", "d", "e", "f"}), "a, b, c, d, e and 1 more");
}

TEST(Text, StaysTextInJsonAndInAShell) {
  std::string json;
  AppendJsonString(json, "a\"\\\n\x1b");
  EXPECT_EQ(json, R"("a\"\\\u000a\u001b")");
  EXPECT_EQ(ShellWord("shoot--dev--a"), "shoot--dev--a");
  EXPECT_EQ(ShellWord("a'; rm $x"), R"('a'\''; rm $x')");
  EXPECT_EQ(ShellWord(""), "''");
  EXPECT_EQ(ShellWord("a\n' b"), R"($'a\012\047\040b')");
  EXPECT_EQ(OneLine("a\r\nb \u00e9\u2028"), "a\\015\\012b \u00e9\\342\\200\\250");
}

TEST(Errors, KeepTheirParts) {
  const absl::Status invalid = InvalidField("a: b", "too small");
  EXPECT_EQ(ToError(invalid).code(), 3);
  EXPECT_EQ(ToError(invalid).message(), "a: b: too small");
  EXPECT_EQ(ToError(invalid).field(), "a: b");
  EXPECT_EQ(ProblemOf(invalid), "too small");
  EXPECT_EQ(ToError(MissingEvidence("no Nodes", "list them")).code(), 9);
  EXPECT_EQ(ToError(MissingEvidence("no Nodes", "list them")).remedy(), "list them");
}

TEST(IntOrPercent, ScalesWithoutOverflow) {
  EXPECT_EQ(ParseIntOrPercent("40%").value().RoundedDown(9), 3);
  EXPECT_EQ(ParseIntOrPercent("40%").value().RoundedUp(9), 4);
  EXPECT_EQ(ParseIntOrPercent("+50%").value().RoundedDown(9), 4);
  EXPECT_EQ(ParseIntOrPercent("-2").value().RoundedDown(9), -2);
  EXPECT_EQ(ParseIntOrPercent("2000000000%").value().RoundedDown(2000000000), 40000000000000000);
  for (const char* text :
       {"", "%", "+%", "+-1", "++1%", "-1%", "1.5", "4 %", " 4", "40%%", "2147483648"}) {
    EXPECT_FALSE(ParseIntOrPercent(text).ok()) << text;
  }
}

}  // namespace
}  // namespace kverdict
