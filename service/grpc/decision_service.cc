#include "grpc/decision_service.h"

#include "grpc/objects_reactor.h"
#include "grpc/unary_reactor.h"
#include "kverdict/v1/service.grpc.pb.h"

namespace kverdict::server {
namespace {

using grpc::ByteBuffer;
using Context = grpc::CallbackServerContext;
using Generated = v1::DecisionService;
using Reactor = grpc::ServerUnaryReactor;

// clang-format off
using RawService =
    Generated::WithRawCallbackMethod_EvaluateRemediation<
    Generated::WithRawCallbackMethod_ComputeMcmReplicas<
    Generated::WithRawCallbackMethod_DeriveMachinePhase<
    Generated::WithRawCallbackMethod_ExplainRestrictions<
    Generated::WithRawCallbackMethod_BatchDecide<
    Generated::WithRawCallbackMethod_DecideObjects<Generated::Service>>>>>>;
// clang-format on

class DecisionService final : public RawService {
 public:
  explicit DecisionService(const Engine& engine) : engine_(engine) {}

  Reactor* EvaluateRemediation(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return StartUnaryCall(remediation_, *context, *in, *out);
  }
  Reactor* ComputeMcmReplicas(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return StartUnaryCall(mcm_replicas_, *context, *in, *out);
  }
  Reactor* DeriveMachinePhase(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return StartUnaryCall(machine_phase_, *context, *in, *out);
  }
  Reactor* ExplainRestrictions(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return StartUnaryCall(restrictions_, *context, *in, *out);
  }
  Reactor* BatchDecide(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return StartUnaryCall(batch_, *context, *in, *out);
  }
  StreamReactor* DecideObjects(Context* context) override {
    return StartObjectsCall(objects_, *context);
  }

 private:
  const Engine& engine_;
  const Method& remediation_ = *engine_.FindMethod("EvaluateRemediation");
  const Method& mcm_replicas_ = *engine_.FindMethod("ComputeMcmReplicas");
  const Method& machine_phase_ = *engine_.FindMethod("DeriveMachinePhase");
  const Method& restrictions_ = *engine_.FindMethod("ExplainRestrictions");
  const Method& batch_ = *engine_.FindMethod("BatchDecide");
  const Method& objects_ = *engine_.FindMethod("DecideObjects");
};

}  // namespace

std::unique_ptr<grpc::Service> MakeDecisionService(const Engine& engine) {
  return std::make_unique<DecisionService>(engine);
}

}  // namespace kverdict::server
