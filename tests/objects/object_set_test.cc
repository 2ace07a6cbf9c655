#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "kverdict/objects.h"
#include "support/proto.h"
#include "values/errors.h"
#include "values/time.h"

namespace kverdict {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

std::string Shoot(absl::string_view namespace_name, absl::string_view name,
                  absl::string_view rest = "") {
  return absl::StrCat(R"({"apiVersion":"core.gardener.cloud/v1beta1","kind":"Shoot","metadata":)",
                      R"({"namespace":")", namespace_name, R"(","name":")", name, "\"}", rest, "}");
}

std::string Node(absl::string_view name, absl::string_view uid) {
  return absl::StrCat(R"({"apiVersion":"v1","kind":"Node","metadata":{"name":")", name,
                      R"(","uid":")", uid, "\"}}");
}

ObjectSet SetOf(const std::vector<std::string>& documents) {
  ObjectSet set;
  for (const std::string& document : documents) EXPECT_TRUE(set.Add(document).ok()) << document;
  return set;
}

std::vector<std::string> Documents(const ObjectSet& set) {
  std::vector<std::string> documents;
  set.ForEachDocument([&](std::string json) { documents.push_back(std::move(json)); });
  return documents;
}

std::vector<std::string> WarningRules(const ObjectSet& set) {
  std::vector<std::string> rules;
  for (const v1::Finding& warning : set.Warnings()) rules.push_back(warning.rule());
  return rules;
}

v1::DecideObjectsRequest Options(const std::string& text = "") {
  return test::ParseText<v1::DecideObjectsRequest>("now { seconds: 1773144000 } " + text);
}

std::vector<std::string> Subjects(const ObjectSet& set, const std::string& options = "") {
  v1::DecideObjectsResponse response;
  EXPECT_TRUE(set.Decide(Options(options), response).ok());
  std::vector<std::string> names;
  for (const v1::DecisionResult& result : response.results()) {
    names.push_back(result.subject().namespace_() + "/" + result.subject().name());
  }
  return names;
}

// A list above the size from which items are parsed one by one.
std::string LargeList(absl::string_view last_item, absl::string_view after = R"("kind":"List")") {
  return absl::StrCat(R"({"apiVersion":"v1","items":[ )",
                      Shoot("a", "big", R"(,"unread":")" + std::string(1 << 20, ' ') + "\""),
                      " ,\n", last_item, " ],", after, "}");
}

TEST(ObjectSet, FindsObjectsThroughEveryKindOfList) {
  const ObjectSet set = SetOf({
      absl::StrCat(R"({"kind":"List","items":[[)", Shoot("a", "nested"), "]]}"),
      R"({"apiVersion":"core.gardener.cloud/v1beta1","kind":"ShootList",
          "items":[{"metadata":{"namespace":"a","name":"typed"}}]})",
      R"({"apiVersion":"v1","kind":"NodeList","items":null})",
      LargeList(Shoot("a", "last")),
      "null",
  });
  EXPECT_THAT(Subjects(set), ElementsAre("a/big", "a/last", "a/nested", "a/typed"));
  EXPECT_THAT(WarningRules(set), IsEmpty());
}

TEST(ObjectSet, ReadsIntegersBeyond64BitsAnywhereInAList) {
  const ObjectSet set = SetOf({LargeList(Shoot("a", "last", R"(,"maximum":18446744073709552000)"),
                                         R"("kind":"List","minimum":-9223372036854776000)")});
  EXPECT_THAT(Subjects(set), ElementsAre("a/big", "a/last"));
}

TEST(ObjectSet, AddsNothingOfBrokenText) {
  for (const std::string& broken :
       {std::string(), absl::StrCat("[", Shoot("a", "b"), ","), Shoot("a", "b", R"(,"unread":tru)"),
        LargeList(R"({"unread":tru})"), LargeList("{} {}"), LargeList("{}", "\"kind\":List"),
        LargeList("{}") + "{}"}) {
    ObjectSet set;
    EXPECT_THAT(std::string(set.Add(broken).message()), HasSubstr("not valid JSON"));
    EXPECT_THAT(Documents(set), IsEmpty());
    EXPECT_THAT(set.KindCounts(), IsEmpty());
  }
}

TEST(ObjectSet, RefusesNestingPastItsLimit) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '[') + "1" + std::string(depth, ']');
  };
  const auto in_large_list = [&](size_t depth) {
    return LargeList("{\"a\":" + nested(depth - 3) + "}");
  };
  EXPECT_TRUE(ObjectSet().Add(nested(128)).ok());
  EXPECT_TRUE(ObjectSet().Add(in_large_list(128)).ok());
  EXPECT_THAT(std::string(ObjectSet().Add(nested(129)).message()), HasSubstr("limit of 128"));
  EXPECT_THAT(std::string(ObjectSet().Add(in_large_list(129)).message()), HasSubstr("of 128"));
}

TEST(ObjectSet, TheLaterOfTwoCountsAndOnlyADifferenceWarns) {
  const std::string awake = Shoot("a", "b", R"(,"spec":{},"status":{"hibernated":false})");
  const std::string reordered = Shoot("a", "b", R"(,"status":{"hibernated":false},"spec":{})");
  EXPECT_THAT(WarningRules(SetOf({awake, reordered})), IsEmpty());

  const ObjectSet set = SetOf({awake, Shoot("a", "b", R"(,"status":{"hibernated":true})")});
  EXPECT_THAT(WarningRules(set), ElementsAre("input.duplicate-object"));
  EXPECT_THAT(Documents(set), ElementsAre(HasSubstr(R"("hibernated":true)")));
}

TEST(ObjectSet, MergesNodesOnlyOnAnEqualUidAndNothingOnAMaskedName) {
  EXPECT_THAT(Documents(SetOf({Node("n", "1"), Node("n", "1")})), SizeIs(1));
  EXPECT_THAT(Documents(SetOf({Node("n", "1"), Node("n", "2")})), SizeIs(2));
  EXPECT_THAT(Documents(SetOf({Node("xxxxxxxx", ""), Node("xxxxxxxx", "")})), SizeIs(2));
}

TEST(ObjectSet, KeepsNodesWithoutUidsApartByTheirInstance) {
  const auto node = [](absl::string_view instance) {
    return absl::StrCat(R"({"apiVersion":"v1","kind":"Node","metadata":{"name":"n"},)",
                        R"("spec":{"providerID":")", instance, "\"}}");
  };
  EXPECT_THAT(Documents(SetOf({node("i-1"), node("i-2"), node("i-1")})), SizeIs(2));
}

TEST(ObjectSet, YieldsOnlyWhatDecisionsRead) {
  const ObjectSet set = SetOf({
      R"({"apiVersion":"v1","kind":"Secret","metadata":{"name":"s"},"data":{"k":"hidden"}})",
      R"({"apiVersion":"example.com/v1","kind":"Widget","metadata":{"name":"hidden"}})",
      R"({"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web",
          "annotations":{"kubectl.kubernetes.io/last-applied-configuration":"hidden"},
          "managedFields":[{"manager":"hidden"}]},
          "spec":{"template":{"spec":{"containers":[{"name":"app","env":[
            {"name":"PASSWORD","value":"hidden"},{"name":"JAVA_OPTS","value":"-Xmx1g"}]}]}}}})",
  });
  EXPECT_THAT(Documents(set), ElementsAre(AllOf(HasSubstr("-Xmx1g"), Not(HasSubstr("hidden")))));
  EXPECT_THAT(set.KindCounts(), SizeIs(3));
}

TEST(ObjectSet, AKindlessObjectTakesItsOriginsKindOrIsReported) {
  const std::string kindless = R"({"metadata":{"name":"n"}})";
  ObjectSet set;
  ASSERT_TRUE(set.Add(kindless, {.api_version = "v1", .kind = "Node"}).ok());
  ASSERT_TRUE(set.Add(R"({"color":"red"})", {.may_be_unrelated = true}).ok());
  EXPECT_THAT(Documents(set), ElementsAre(HasSubstr(R"("kind":"Node")")));
  EXPECT_FALSE(set.skipped_kindless_object());

  ASSERT_TRUE(set.Add(kindless, {.name = "nodes.json"}).ok());
  EXPECT_TRUE(set.skipped_kindless_object());
  ASSERT_THAT(WarningRules(set), ElementsAre("input.kind-missing"));
  EXPECT_THAT(set.Warnings()[0].message(), HasSubstr("nodes.json"));
}

TEST(ObjectSet, AKindInTheWrongCaseIsNotSkippedQuietly) {
  const ObjectSet set = SetOf({R"({"apiVersion":"v1","kind":"node","metadata":{"name":"n"}})"});
  EXPECT_TRUE(set.skipped_kindless_object());
  EXPECT_THAT(WarningRules(set), ElementsAre("input.kind-missing"));
}

TEST(ObjectSet, WarningsStayFew) {
  const ObjectSet set = SetOf(std::vector<std::string>(150, "1"));
  ASSERT_THAT(set.Warnings(), SizeIs(101));
  EXPECT_THAT(set.Warnings().back().message(), HasSubstr("50 more"));
}

TEST(ObjectSet, TheNewestObservationIgnoresDeadlines) {
  const ObjectSet set = SetOf({R"({"apiVersion":"v1","kind":"Pod","metadata":{"name":"p",
      "creationTimestamp":"2026-03-10T10:00:00Z","deletionTimestamp":"2026-03-10T13:00:00Z"},
      "status":{"conditions":[{"lastTransitionTime":"2026-03-10T09:00:00-02:00"}]}})"});
  EXPECT_EQ(set.newest_observation(), ParseTime("2026-03-10T11:00:00Z").value());
}

TEST(ObjectSet, FiltersSelectSubjects) {
  const ObjectSet set = SetOf({Shoot("b", "x"), Shoot("a", "y"), Shoot("a", "x"), Shoot("", "z")});
  EXPECT_THAT(Subjects(set), ElementsAre("/z", "a/x", "a/y", "b/x"));
  EXPECT_THAT(Subjects(set, "namespaces: ['a', 'default']"), ElementsAre("/z", "a/x", "a/y"));
  EXPECT_THAT(Subjects(set, "namespaces: 'a' names: 'x'"), ElementsAre("a/x"));
  EXPECT_THAT(Subjects(set, "decisions: DECISION_REMEDIATION"), IsEmpty());
}

TEST(ObjectSet, StopsWhenCancelled) {
  v1::DecideObjectsResponse response;
  int asked = 0;
  const absl::Status status =
      SetOf({Shoot("a", "x"), Shoot("a", "y"), Shoot("a", "z")}).Decide(Options(), response, [&] {
        return ++asked > 1;
      });
  EXPECT_TRUE(absl::IsCancelled(status));
  EXPECT_EQ(response.results_size(), 1);
}

TEST(DecideObjects, NamesTheFieldThatFailsTheCall) {
  v1::DecideObjectsResponse response;
  EXPECT_EQ(FieldOf(DecideObjects({}, response)), "now");
  EXPECT_EQ(FieldOf(DecideObjects(Options("documents: ['{}', '{']"), response)), "documents[1]");
  EXPECT_EQ(FieldOf(DecideObjects(Options("decisions: [1, 9]"), response)), "decisions[1]");
  EXPECT_TRUE(DecideObjects(Options("documents: '{}' document_count: 1"), response).ok());
  EXPECT_TRUE(absl::IsDataLoss(DecideObjects(Options("document_count: 1"), response)));
}

}  // namespace
}  // namespace kverdict
