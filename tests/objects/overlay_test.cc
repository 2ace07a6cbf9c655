#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "kverdict/objects.h"
#include "support/proto.h"

namespace kverdict {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

std::string Check(absl::string_view name, absl::string_view spec) {
  return absl::StrCat(
      R"({"apiVersion":"machine.openshift.io/v1beta1","kind":"MachineHealthCheck",)",
      R"("metadata":{"name":")", name, R"("},"spec":)", spec, "}");
}

std::string Node(absl::string_view metadata, absl::string_view rest = "") {
  return absl::StrCat(R"({"apiVersion":"v1","kind":"Node","metadata":{)", metadata, "}", rest, "}");
}

ObjectSet SetOf(const std::vector<std::string>& documents) {
  ObjectSet set;
  uint32_t line = 0;
  for (const std::string& document : documents) {
    EXPECT_TRUE(set.Add(document, {.name = "dump", .line = ++line}).ok()) << document;
  }
  return set;
}

std::vector<std::string> Documents(const ObjectSet& set) {
  std::vector<std::string> documents;
  set.ForEachDocument([&](std::string json) { documents.push_back(std::move(json)); });
  return documents;
}

std::string SourceOfCheck(const ObjectSet& set, absl::string_view name) {
  const std::optional<v1::SourceLocation> source = set.SourceOf(test::ParseText<v1::Subject>(
      absl::StrCat("api_version: 'machine.openshift.io/v1beta1' kind: 'MachineHealthCheck' name: '",
                   name, "'")));
  return source ? absl::StrCat(source->file(), ":", source->line()) : "none";
}

TEST(Overlay, KeepsSourcesWarningsAndDoubtsAndOutlivesItsBase) {
  std::optional<ObjectSet> base = SetOf({Check("a", "{}"), Check("a", R"({"maxUnhealthy":1})"),
                                         R"({"apiVersion":"v1","kind":"NodeList","items":[],
                                             "metadata":{"continue":"more"}})"});
  const std::vector<std::string> documents = Documents(*base);
  std::optional<ObjectSet> middle = base->Overlay();
  const ObjectSet overlay = middle->Overlay();
  ObjectSet united;
  united.AddAll(*middle);
  base.reset();
  middle.reset();
  for (const ObjectSet* set : {&overlay, static_cast<const ObjectSet*>(&united)}) {
    EXPECT_EQ(Documents(*set), documents);
    EXPECT_EQ(SourceOfCheck(*set, "a"), "dump:2");
    EXPECT_THAT(set->Warnings(), SizeIs(2));
    EXPECT_TRUE(set->may_lack_nodes());
  }
}

TEST(Overlay, ChangesApartFromItsBase) {
  ObjectSet base = SetOf({Check("a", "{}"), Check("b", "{}"), Node(R"("name":"n")")});
  const std::vector<std::string> before = Documents(base);
  ObjectSet overlay = base.Overlay();
  EXPECT_EQ(
      overlay.RemoveIf([](const ObjectId& id) { return id.kind == "Node" || id.name == "a"; }), 2U);
  ASSERT_TRUE(overlay.Merge(Check("b", R"({"maxUnhealthy":2})")).ok());
  ASSERT_TRUE(overlay.Merge(Check("c", R"({"maxUnhealthy":null})"), {.name = "new"}).ok());
  overlay.AddDoubt({.reason = "a test"});
  EXPECT_EQ(Documents(base), before);

  ASSERT_TRUE(base.Add(Check("d", "{}")).ok());
  EXPECT_THAT(Documents(overlay), ElementsAre(Check("b", R"({"maxUnhealthy":2})"), Check("c", "{}"),
                                              HasSubstr("a test")));
  ASSERT_THAT(overlay.KindCounts(), SizeIs(1));
  EXPECT_EQ(overlay.KindCounts().front().count, 2);
  EXPECT_EQ(SourceOfCheck(overlay, "a"), "none");
  EXPECT_EQ(SourceOfCheck(overlay, "b"), "dump:2");
  EXPECT_EQ(SourceOfCheck(overlay, "c"), "new:0");
}

TEST(Merge, JoinsMappingsReplacesListsAndDropsNulls) {
  ObjectSet set = SetOf({Check("a", R"({"maxUnhealthy":1,"nodeStartupTimeout":"5m",
      "selector":{"matchLabels":{"a":"1","c":"3","e":"5"}},
      "unhealthyConditions":[{"type":"A"},{"type":"B"}]})")});
  const std::string patch = Check("a", R"({"maxUnhealthy":"40%","nodeStartupTimeout":null,
      "selector":{"matchLabels":{"b":"2","c":null,"d":null}},"unhealthyConditions":[{"type":"C"}]})");
  ASSERT_TRUE(set.Merge(patch, {.ends_yaml = true}).ok());
  EXPECT_THAT(Documents(set),
              ElementsAre(Check("a", R"({"maxUnhealthy":"40%",)"
                                     R"("selector":{"matchLabels":{"a":"1","b":"2","e":"5"}},)"
                                     R"("unhealthyConditions":[{"type":"C"}]})")));
  EXPECT_THAT(set.Warnings(), IsEmpty());
}

TEST(Merge, FindsANodeByItsNameAndNeedsAUidOnlyAmongSeveral) {
  const std::string edit = R"(,"spec":{"providerID":"edited"})";
  ObjectSet one = SetOf({Node(R"("name":"n","uid":"1")")});
  ASSERT_TRUE(one.Merge(Node(R"("name":"n")", edit), {.ends_yaml = true}).ok());
  EXPECT_THAT(Documents(one), ElementsAre(Node(R"("name":"n","uid":"1")", edit)));

  ObjectSet two = SetOf({Node(R"("name":"n","uid":"1")"), Node(R"("name":"n","uid":"2")")});
  EXPECT_THAT(std::string(two.Merge(Node(R"("name":"n")", edit)).message()), HasSubstr("several"));
  ASSERT_TRUE(two.Merge(Node(R"("name":"n","uid":"2")", edit)).ok());
  EXPECT_THAT(Documents(two),
              ElementsAre(Node(R"("name":"n","uid":"1")"), Node(R"("name":"n","uid":"2")", edit)));
}

TEST(Merge, ChangesNothingIfOnePatchIsUnclear) {
  ObjectSet set = SetOf({Check("a", "{}")});
  for (const std::string& unclear :
       {Check("", "{}"), std::string(R"({"metadata":{"name":"a"}})"),
        std::string(R"({"apiVersion":"machine.openshift.io/v1","kind":"MachineHealthCheck",
                        "metadata":{"name":"a"}})")}) {
    const std::string patches =
        absl::StrCat("[", Check("a", R"({"maxUnhealthy":2})"), ",", unclear, "]");
    EXPECT_TRUE(absl::IsInvalidArgument(set.Merge(patches))) << unclear;
    EXPECT_THAT(Documents(set), ElementsAre(Check("a", "{}")));
  }
}

}  // namespace
}  // namespace kverdict
