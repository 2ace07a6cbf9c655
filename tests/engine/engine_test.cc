// Calls over a transport that is no more than memory. This program does not link gRPC.

#include "engine/engine.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "engine/messages/parsed_size.h"
#include "engine/objects_call.h"
#include "engine/status_details.h"
#include "engine/unary_call.h"
#include "values/errors.h"

namespace kverdict::server {
namespace {

struct Context final : CallContext {
  absl::Status Abandoned() const override {
    return questions_left-- > 0 ? absl::OkStatus() : absl::CancelledError("gone");
  }
  void Cancel() override { questions_left = 0; }
  std::string Header(const char* /*lower_case_name*/) const override { return ""; }
  std::string Peer() const override { return ""; }
  std::string ClientName() const override { return ""; }
  void ReturnHeader(const char* /*lower_case_name*/, const std::string& /*value*/) override {}

  mutable std::atomic<int> questions_left = 1'000'000;
};

struct Bytes final : Received, Reply {
  Bytes() = default;
  explicit Bytes(const google::protobuf::Message& message) : wire(message.SerializeAsString()) {}

  int64_t size() const override { return static_cast<int64_t>(wire.size()); }
  int64_t EstimateParsedSize(const google::protobuf::Descriptor& type) override {
    return server::EstimateParsedSize(wire, type);
  }
  absl::Status ParseInto(google::protobuf::Message& message) override {
    return message.ParseFromString(wire) ? absl::OkStatus() : absl::InvalidArgumentError("bad");
  }
  void Add(const google::protobuf::Message& message, size_t /*wire_bytes*/) override {
    wire += message.SerializeAsString();
  }

  std::string wire;
};

v1::EvaluateRemediationRequest DeletedNodes(int count) {
  v1::EvaluateRemediationRequest request;
  request.set_dialect(v1::REMEDIATION_DIALECT_OPENSHIFT);
  request.mutable_policy();
  for (int i = 0; i < count; ++i) {
    v1::RemediationMachine& machine = *request.add_machines();
    machine.set_name(absl::StrCat(i));
    machine.set_node_state(v1::NODE_STATE_DELETED);
  }
  return request;
}

template <typename Start>
absl::Status Await(Start start) {
  const auto done = std::make_shared<std::promise<absl::Status>>();
  start([done](const absl::Status& status) { done->set_value(status); });
  return done->get_future().get();
}

struct EngineTest : testing::Test {
  void TearDown() override { EXPECT_EQ(engine.limits().calls_in_flight(), 0); }

  const LimitOptions options = {};
  Metrics metrics{"", {}};
  Engine engine{options, metrics, nullptr};
  const Method& remediation = *engine.FindMethod("EvaluateRemediation");
  Context context;
  Bytes reply;
};

TEST_F(EngineTest, HasEveryMethodOfTheService) {
  const auto& service = *v1::DecideObjectsRequest::descriptor()->file()->service(0);
  for (int i = 0; i < service.method_count(); ++i) {
    const Method* method = engine.FindMethod(service.method(i)->name());
    ASSERT_NE(method, nullptr);
    EXPECT_EQ(method->handler == nullptr, service.method(i)->client_streaming());
    const bool typed = method->name != "BatchDecide" && method->name != "DecideObjects";
    EXPECT_EQ(method->decision != nullptr, typed) << method->name;
    EXPECT_NE(&method->metrics, &metrics.unknown_method());
  }
  EXPECT_EQ(engine.FindMethod("Other"), nullptr);
}

TEST_F(EngineTest, ASmallCallIsAnsweredOnTheSpot) {
  Bytes request(DeletedNodes(2));
  UnaryCall call(remediation, context, request, reply);
  EXPECT_EQ(call.AnswerHere(), absl::OkStatus());
  EXPECT_TRUE(call.IsBrief(absl::OkStatus()));
  v1::EvaluateRemediationResponse response;
  ASSERT_TRUE(response.ParseFromString(reply.wire));
  EXPECT_EQ(response.machines_size(), 2);
}

TEST_F(EngineTest, ASmallCallWithALongAnswerMovesToThePool) {
  Bytes request(DeletedNodes(12'000));
  ASSERT_LT(request.size(), kSmallCallBytes);
  UnaryCall call(remediation, context, request, reply);
  ASSERT_EQ(call.AnswerHere(), std::nullopt);
  EXPECT_EQ(reply.size(), 0);
  EXPECT_EQ(Await([&](const auto& done) { call.AnswerOnPool(done); }), absl::OkStatus());
  v1::EvaluateRemediationResponse response;
  ASSERT_TRUE(response.ParseFromString(reply.wire));
  EXPECT_EQ(response.machines_size(), 12'000);
}

TEST_F(EngineTest, ADecisionStopsInItsMiddleOnceNobodyWaits) {
  Bytes request(DeletedNodes(20'000));
  UnaryCall call(remediation, context, request, reply);
  ASSERT_EQ(call.AnswerHere(), std::nullopt);
  // One question comes before the decision, and one after it.
  context.questions_left = 3;
  EXPECT_TRUE(absl::IsCancelled(Await([&](const auto& done) { call.AnswerOnPool(done); })));
  EXPECT_EQ(reply.size(), 0);
}

TEST_F(EngineTest, DecidesObjects) {
  v1::DecideObjectsRequest part;
  part.add_documents(
      R"({"apiVersion":"machine.openshift.io/v1beta1","kind":"Machine","metadata":{"name":"a"}})");
  Bytes message(part);
  ObjectsCall call(*engine.FindMethod("DecideObjects"), context);
  ASSERT_EQ(call.Open(), absl::OkStatus());
  ASSERT_EQ(Await([&](const auto& done) { call.Add(message, done); }), absl::OkStatus());
  ASSERT_EQ(Await([&](const auto& done) { call.Decide(reply, done); }), absl::OkStatus());
  v1::DecideObjectsResponse response;
  ASSERT_TRUE(response.ParseFromString(reply.wire));
  ASSERT_EQ(response.results_size(), 1);
  EXPECT_EQ(response.results(0).subject().name(), "a");
}

TEST(StatusDetails, CarryTheFieldAndTheRemedy) {
  for (const absl::Status& status : {InvalidField("a", "b"), MissingEvidence("c", "d")}) {
    const absl::Status bare(status.code(), status.message());
    EXPECT_EQ(service::WithDetails(bare, service::StatusDetails(status)), status);
    EXPECT_EQ(service::WithDetails(bare, "\x1a\x7f"), bare);
    EXPECT_EQ(service::StatusDetails(bare), "");
  }
  EXPECT_EQ(service::StatusDetails(InvalidField("a", std::string(2000, 'b'))), "");
}

}  // namespace
}  // namespace kverdict::server
