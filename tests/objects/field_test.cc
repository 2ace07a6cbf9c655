#include "objects/field.h"

#include <random>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "library/kinds.h"
#include "objects/parse/parser.h"
#include "objects/selector.h"

namespace kverdict::kube {
namespace {

using ::testing::HasSubstr;

// Objects of a kind whose `metadata.labels` and `spec.selector` are read whole.
class Checks : public ::testing::Test {
 protected:
  Object Parse(absl::string_view labels, absl::string_view selector) {
    const std::string json = absl::StrCat(
        R"({"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web","labels":)", labels,
        R"(},"spec":{"selector":)", selector, "}}");
    return ParseDocument(json, {}, AllReadKinds(), arena_).value().objects.at(0);
  }

  template <typename Read>
  std::string ErrorOf(absl::string_view selector, Read read) {
    const Object object = Parse("{}", selector);
    Reading reading(object);
    read(reading.root()["spec"]["selector"]);
    return std::string(reading.status().message());
  }

 private:
  Arena arena_;
};

TEST_F(Checks, AWrongTypeNamesThePathTheValueAndTheObject) {
  EXPECT_EQ(
      ErrorOf(R"({"a":[{},{"b":false}]})", [](const Field& f) { f["a"].Items()[1]["b"].String(); }),
      "spec.selector.a[1].b: must be a string, not the boolean false; put it in quotes (in "
      "Deployment web)");
  EXPECT_THAT(ErrorOf("[]", [](const Field& f) { f["a"]["b"].Bool(); }),
              HasSubstr("spec.selector: must be an object"));
  EXPECT_THAT(ErrorOf("1.5", [](const Field& f) { f.Int32(); }), HasSubstr("a whole number"));
  EXPECT_THAT(ErrorOf("2147483648", [](const Field& f) { f.Int32(); }), HasSubstr("32 bits"));
  EXPECT_THAT(ErrorOf(R"("noon")", [](const Field& f) { f.Time(); }), HasSubstr("RFC 3339"));
  EXPECT_THAT(ErrorOf(R"([{"type":"a"},7])", [](const Field& f) { f.ItemWith("type", "b"); }),
              HasSubstr("spec.selector[1]: must be an object"));
}

TEST_F(Checks, APathLeadsThroughWhatIsThereAndOnIntoWhatIsNot) {
  const Object object = Parse("{}", R"({"b":[0,[{"type":"t","n":null}]],"a":1})");
  Reading reading(object);
  const Field list = reading.root()["spec"]["selector"]["b"].Item(1);
  EXPECT_EQ(reading.root().path(), "");
  EXPECT_EQ(list.ItemWith("type", "t")["n"]["x"]["y"].path(), "spec.selector.b[1][0].n.x.y");
  EXPECT_EQ(list.ItemWith("type", "other")["x"].path(), "spec.selector.b[1].x");
  EXPECT_EQ(reading.root()["status"].path(), "status");
  EXPECT_TRUE(reading.ok());
}

TEST_F(Checks, NullIsAbsentAndTheLastOfARepeatedKeyCounts) {
  const Object object = Parse("{}", R"({"n":null,"k":1,"f":0.1,"k":3.0})");
  Reading reading(object);
  const Field field = reading.root()["spec"]["selector"];
  EXPECT_FALSE(field["n"]["deeper"].present());
  EXPECT_TRUE(field.Has("n"));
  EXPECT_EQ(field["k"].Int32(), 3);
  EXPECT_EQ(field["f"].StringOrNumber(), "0.1");
  EXPECT_TRUE(reading.ok());
}

TEST_F(Checks, AnUndeclaredFieldNeverLooksAbsent) {
  const Object object = Parse("{}", "{}");
  Reading reading(object);
  reading.root()["metadata"]["managedFields"].present();
  EXPECT_TRUE(absl::IsInternal(reading.status()));
}

TEST_F(Checks, SelectingAgreesWithTryingEveryExpressionOnEveryObject) {
  std::mt19937 random(3);
  const auto pick = [&](std::vector<const char*> among) { return among[random() % among.size()]; };
  const auto label = [&] {
    return absl::StrCat("\"", pick({"a", "b", "c"}), "\":\"", pick({"1", "2", "3"}), "\"");
  };
  std::vector<Object> objects(40);
  std::vector<const Object*> all;
  for (Object& object : objects) {
    object = Parse(absl::StrCat("{", label(), ",", label(), ",", label(), "}"), "{}");
    all.push_back(&object);
  }
  const LabelIndex index(all);
  size_t selected = 0;
  for (int i = 0; i < 500; ++i) {
    std::vector<const Object*> expected = all;
    std::vector<std::string> expressions(1 + random() % 4);
    for (std::string& expression : expressions) {
      const std::string key = pick({"a", "a", "b", "c"});
      const std::string op = pick({"In", "NotIn", "NotIn", "Exists", "DoesNotExist"});
      const std::string values =
          absl::EndsWith(op, "In") ? pick({R"("1")", R"("3")", R"("2","1","2")"}) : "";
      expression = absl::StrCat(R"({"key":")", key, R"(","operator":")", op, R"(","values":[)",
                                values, "]}");
      std::erase_if(expected, [&](const Object* object) {
        const Json* value = object->json["metadata"]["labels"].Find(key);
        const bool found =
            value != nullptr && (values.empty() || absl::StrContains(values, value->text()));
        return found != (op == "In" || op == "Exists");
      });
    }
    const Object holder = Parse(
        "{}", absl::StrCat(R"({"matchExpressions":[)", absl::StrJoin(expressions, ","), "]}"));
    Reading reading(holder);
    const Selector selector = Selector::Read(reading.root()["spec"]["selector"]);
    ASSERT_TRUE(reading.ok());
    ASSERT_EQ(index.Select(selector), expected) << absl::StrJoin(expressions, ",");
    for (const Object* object : all) {
      ASSERT_EQ(selector.Matches(*object), absl::c_linear_search(expected, object));
    }
    selected += expected.size();
  }
  EXPECT_GT(selected, 1000);
}

TEST(FieldSet, MergesDeclarations) {
  FieldSet fields;
  ASSERT_TRUE(fields.Declare("a{b{}, x.io/*}, pod[heap]{name}, c{d}"));
  ASSERT_TRUE(fields.Declare("c"));
  EXPECT_EQ(fields.Member("a")->Member("b")->Member("any"), nullptr);
  EXPECT_NE(fields.Member("a")->Member("x.io/key"), nullptr);
  EXPECT_EQ(fields.Member("a")->Member("y.io/key"), nullptr);
  EXPECT_TRUE(fields.Member("pod")->heap_flags_only());
  EXPECT_FALSE(fields.Member("a")->heap_flags_only());
  EXPECT_NE(fields.Member("c")->Member("any"), nullptr);
  for (const char* malformed : {"a{", "a}", "a,,b", "a b", "a[x"}) {
    EXPECT_FALSE(FieldSet().Declare(malformed)) << malformed;
  }
}

TEST(IsMasked, KnowsAnonymisersFromNames) {
  for (const char* masked : {"xxxxxxxx", "aws:///xxxxxxxxxx", "xx.x.x.xx", "***HIDDEN***"}) {
    EXPECT_TRUE(IsMasked(masked)) << masked;
  }
  for (const char* real : {"", "x", "worker-xxxxx", "x-ipv4-0000000001-x", "10.0.0.1"}) {
    EXPECT_FALSE(IsMasked(real)) << real;
  }
}

}  // namespace
}  // namespace kverdict::kube
