#include "codec/json.h"

#include <limits>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "codec/differences.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "kverdict/v1/service.pb.h"
#include "values/errors.h"

namespace kverdict::codec {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

struct Spellings {
  const char* before;
  const char* after;
  std::vector<std::string> quick;  // The quick reader must take these.
  std::vector<std::string> other;  // It may, if protobuf does.
};

const std::vector<Spellings> kSpellings = {
    {R"({"restrictions":{"replicas":)",
     "}}",
     {"0", "-0", "-1", "2147483647", "-2147483648", R"("7")", "null"},
     {"2147483648", "-2147483649", "1.0", "1.5", "1e2", R"("-1")", R"("07")", R"(" 7")", R"("")",
      "true", "[1]", "01", R"("2147483648")"}},
    {R"({"remediation":{"generation":)",
     "}}",
     {"9007199254740992", "-9007199254740992", R"("999999999999999999")"},
     {"9007199254740993", "9223372036854775807", "9223372036854775808", "99999999999999999999",
      R"("9223372036854775808")"}},
    {R"({"restrictions":{"monthly_waste_usd":)",
     "}}",
     {"1", "0.1", "-2.5e-3", "0.30000000000000004", "1E3"},
     {"0", "-0", "-0.0", "5e-324", "1e308", "1e999", R"("NaN")", R"("1.5")", "9007199254740993"}},
    {R"({"mcmReplicas":{"now":")",
     R"("}})",
     {"1970-01-01T00:00:00Z", "2024-02-29T23:59:59.5Z", "2026-03-10T12:00:00.123456789-23:59",
      "2026-03-10T12:00:00+00:00", "9998-12-31T23:59:59Z"},
     {"2026-02-29T00:00:00Z", "2026-03-10T24:00:00Z", "2026-03-10T12:00:60Z",
      "2026-03-10t12:00:00z", "2026-03-10T12:00:00.1234567891Z", "2026-03-10T12:00:00.Z",
      "2026-03-10T12:00:00+24:00", "0001-01-01T00:00:00Z", "1970-01-01T00:00:00+01:00",
      "9999-12-31T23:59:59-01:00", "2026-00-10T12:00:00Z", "2026-03-10", ""}},
    {R"({"machinePhase":{"stuckAfter":")",
     R"("}})",
     {"0s", "300s", "007s", "1.5s", "0.000000001s", "99999999999s"},
     {"-1.5s", "+1s", "s", "1.s", ".5s", "1.0000000001s", "315576000001s", "5m", "1", "1.2.3s"}},
    {R"({"machinePhase":{"reportedPhase":)",
     "}}",
     {R"("MACHINE_PHASE_RUNNING")", R"("MACHINE_PHASE_UNSPECIFIED")"},
     {"1", "99", R"("1")", R"("machine_phase_running")", R"("")"}},
    {R"({"machinePhase":{"zone":")",
     R"("}})",
     {"", R"(\u0000\n\/\"\\)", R"(\ud83c\udfd4)", "\xC3\xA9\x7F", std::string(20000, 'z')},
     {R"(\ud83c)", R"(\udfd4)", "\xC3", "\n", R"(\x41)", "\xED\xA0\x80"}},
    {R"({"restrictions":{"labels":)",
     "}}",
     {"{}", R"({"b":"","a":"1"})"},
     {R"({"a":"1","b":"2","a":"3"})", R"({"a":null})", R"({"":"1"})", R"({"a":1})", "[]"}},
    {R"({"remediation":{"machines":)",
     "}}",
     {"[]", "null", R"([{},{"name":"a","owned":false}])"},
     {"{}", "[null]", "[[]]", R"([{"owned":"true"}])", R"([{"name":"a","name":"b"}])",
      R"([{"nodeState":null,"node_state":"NODE_STATE_PRESENT"}])", R"([{"nam":"a"}])", "[{},]"}},
    {"",
     "",
     {"{}", " {\n}\t\r", R"({"mcm\u0052eplicas":{}})"},
     {"", "null", "[]", "{}{}", "{} x", "{", "\xEF\xBB\xBF{}", std::string("{}\0", 3),
      R"({"mcmReplicas":{},"machinePhase":{}})", R"({"mcmReplicas":null,"machinePhase":{}})"}},
};

TEST(Json, ReadsEachSpellingAsProtobufDoes) {
  v1::DecisionRequest request;
  for (const Spellings& row : kSpellings) {
    for (const std::string& value : row.quick) {
      const std::string json = absl::StrCat(row.before, value, row.after);
      EXPECT_TRUE(ReadUsualJson(json, request)) << json;
      EXPECT_EQ(ReadingDifference(json, request), "");
    }
    for (const std::string& value : row.other) {
      EXPECT_EQ(ReadingDifference(absl::StrCat(row.before, value, row.after), request), "");
    }
  }
}

TEST(Json, ReplacesTheMessage) {
  for (const char* json : {R"({"zone":"b"})", R"({"zone":"b","reportedPhase":0})"}) {
    v1::DeriveMachinePhaseRequest request;
    request.set_region("a");
    ASSERT_TRUE(ParseJson(json, request).ok());
    EXPECT_EQ(request.region(), "");
    EXPECT_EQ(request.zone(), "b");
  }
}

TEST(Json, PassesOverAByteOrderMark) {
  v1::DeriveMachinePhaseRequest request;
  ASSERT_TRUE(ParseJson("\xEF\xBB\xBF{\"zone\":\"b\"}\r\n", request).ok());
  EXPECT_EQ(request.zone(), "b");
}

TEST(Json, NamesTheFieldThatIsWrong) {
  v1::EvaluateRemediationRequest request;
  EXPECT_EQ(FieldOf(ParseJson(R"({"machines":[{},{"createTime":"today"}]})", request)),
            "machines[1].createTime");
  EXPECT_EQ(FieldOf(ParseJson(R"({"policy":{"max":1}})", request)), "policy.max");
  EXPECT_EQ(FieldOf(ParseJson("{", request)), "request");
}

TEST(Json, AppendsWithMapsSorted) {
  v1::ExplainRestrictionsResponse response;
  for (const char* pod : {"c", "a-1", "b", "a"}) (*response.mutable_pod_patches())[pod] = "";
  std::string out = "=";
  AppendJson(response, out);
  EXPECT_EQ(out, R"(={"podPatches":{"a":"","a-1":"","b":"","c":""}})");
}

TEST(Json, LeavesOutUnknownFields) {
  v1::Finding finding;
  // `rule`, a field 15, and field 4 with a type that it does not have.
  ASSERT_TRUE(finding.ParseFromString("\x0A\x01r\x78\x01\x22\x01x"));
  std::string out;
  AppendJson(finding, out);
  EXPECT_EQ(out, R"({"rule":"r"})");
}

TEST(Json, RefusesATimeOutOfRange) {
  v1::BatchDecideResponse response;
  response.mutable_evaluate_time()->set_seconds(std::numeric_limits<int64_t>::max());
  EXPECT_FALSE(IndentedJson(response).ok());
}

// Fills messages of any type with values at the edges.
class Filler {
 public:
  void Fill(Message& message, int depth) {
    const auto& type = *message.GetDescriptor();
    if (type.file()->package() == "google.protobuf") return FillTime(message);
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor* field = type.field(i);
      if (Pick({true, true, false}) || depth > 5) continue;
      const int count = field->is_repeated() && !field->is_map() ? Pick({1, 3}) : 1;
      for (int item = 0; item < count; ++item) FillValue(message, field, depth);
    }
  }

 private:
  template <typename T>
  T Pick(std::initializer_list<T> values) {
    return values.begin()[random_() % values.size()];
  }

  void FillTime(Message& time) {
    const auto& type = *time.GetDescriptor();
    const auto seconds = Pick<int64_t>({0, 1, 951782400, 253402300799, -1});
    const int nanos = Pick({0, 1, 1000, 120000000, 999999999});
    time.GetReflection()->SetInt64(&time, type.field(0), seconds);
    time.GetReflection()->SetInt32(&time, type.field(1),
                                   seconds < 0 && type.name() == "Duration" ? -nanos : nanos);
  }

  std::string Text() {
    std::string text(Pick<size_t>({0, 1, 15, 16, 130}), 'a');
    if (Pick({true, false})) text += static_cast<char>(random_() % 128);
    return text + Pick<const char*>({"", "", "b", "<\"\\\n>", "\xC3\xA9", "\xE2\x80\xA8"});
  }

  void FillValue(Message& message, const FieldDescriptor* field, int depth) {
    const auto& to = *message.GetReflection();
    const bool many = field->is_repeated();
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return Fill(many ? *to.AddMessage(&message, field) : *to.MutableMessage(&message, field),
                    depth + 1);
      case FieldDescriptor::CPPTYPE_STRING:
        return many ? to.AddString(&message, field, Text()) : to.SetString(&message, field, Text());
      case FieldDescriptor::CPPTYPE_ENUM:
        return many ? to.AddEnumValue(&message, field, Pick({0, 1, 99, -1}))
                    : to.SetEnumValue(&message, field, Pick({0, 1, 1, 1, 2, 99}));
      case FieldDescriptor::CPPTYPE_BOOL:
        return to.SetBool(&message, field, Pick({true, false}));
      case FieldDescriptor::CPPTYPE_INT32:
        return to.SetInt32(&message, field, Pick({0, 300, std::numeric_limits<int32_t>::min()}));
      case FieldDescriptor::CPPTYPE_INT64:
        return to.SetInt64(&message, field,
                           Pick<int64_t>({0, 300, std::numeric_limits<int64_t>::min()}));
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return to.SetDouble(&message, field,
                            Pick({0.0, 0.1, 1e21, std::numeric_limits<double>::infinity()}));
      default:
        ADD_FAILURE() << field->full_name() << " has a type that the quick codec does not know";
    }
  }

  std::mt19937 random_{1};
};

template <typename Type>
void CompareRandomMessages() {
  Filler filler;
  for (int i = 0; i < 1000; ++i) {
    Type message;
    filler.Fill(message, 0);
    ASSERT_EQ(WritingDifference(message), "");
    std::string json;
    AppendJson(message, json);
    ASSERT_EQ(ReadingDifference(json, message), "");
  }
}

TEST(Json, EqualsProtobufOnRandomMessages) {
  CompareRandomMessages<v1::BatchDecideRequest>();
  CompareRandomMessages<v1::DecideObjectsRequest>();
  CompareRandomMessages<v1::DecideObjectsResponse>();
}

}  // namespace
}  // namespace kverdict::codec
