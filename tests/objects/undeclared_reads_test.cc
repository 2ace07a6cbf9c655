#include "objects/undeclared_reads.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "objects/parse/parser.h"
#include "objects/read_kinds.h"

namespace kverdict::kube {
namespace {

class UndeclaredReadsTest : public testing::Test {
 protected:
  Arena arena_;
  const ReadKinds kinds_{{KindUse{{"example.com", "Thing", "things"}, "spec{size,hue,extras}"}}};
  const Object thing_ = ParseDocument(R"({"apiVersion": "example.com/v1", "kind": "Thing",
      "spec": {"size": 3, "weight": 9, "extras": {"a": {"b": 1}}}})",
                                      {}, kinds_, arena_)
                            .value()
                            .objects.at(0);
  UndeclaredReads reads_;
};

TEST_F(UndeclaredReadsTest, DeclaredMembersMayBeThereOrNot) {
  EXPECT_EQ(thing_.json["spec"]["size"].text(), "3");
  EXPECT_EQ(thing_.json["spec"].Find("hue"), nullptr);
  EXPECT_EQ(thing_.json["spec"]["extras"]["a"].Find("anything"), nullptr);
  EXPECT_EQ(thing_.json["spec"].children().size(), 2);
  EXPECT_TRUE(reads_.status().ok());
}

TEST_F(UndeclaredReadsTest, ADroppedMemberDoesNotPassForAbsent) {
  EXPECT_EQ(thing_.json["spec"].Find("weight"), nullptr);
  EXPECT_TRUE(absl::IsInternal(reads_.status()));
  EXPECT_THAT(std::string(reads_.status().message()), testing::HasSubstr("weight"));
}

}  // namespace
}  // namespace kverdict::kube
