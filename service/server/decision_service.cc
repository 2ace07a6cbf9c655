#include "server/decision_service.h"

#include "absl/strings/str_cat.h"
#include "decide.h"
#include "kverdict/error.h"
#include "kverdict/v1/service.grpc.pb.h"
#include "server/answer_meter.h"
#include "server/dump_call.h"
#include "server/unary_call.h"
#include "server/wire.h"
#include "values/errors.h"
#include "values/interruption.h"

namespace kverdict::server {
namespace {

using grpc::ByteBuffer;
using Context = grpc::CallbackServerContext;
using Generated = v1::DecisionService;
using Reactor = grpc::ServerUnaryReactor;

template <v1::Decision kDecision, typename Request, typename Response>
absl::StatusOr<Attempt> HandleTyped(UnaryCall& unary) {
  ScratchArena arena;
  auto& request = arena.New<Request>();
  auto& response = arena.New<Response>();
  KVERDICT_RETURN_IF_ERROR(unary.Parse(request));
  AnswerMeter meter(unary.call(), unary.call().admission().bytes());
  const std::function<bool()> must_stop = [&meter] { return meter.MustStop(); };
  const InterruptionScope scope(must_stop);
  absl::Status decided = service::Decide(request, response);
  if (scope.interrupted()) return meter.WhyStopped();
  if (!decided.ok()) {
    unary.call().Record(OutcomeOf(kDecision, ToError(decided)));
    return decided;
  }
  KVERDICT_RETURN_IF_ERROR(unary.Respond(response));
  unary.call().Record(OutcomeOf(kDecision, response));
  return Attempt::kAnswered;
}

absl::StatusOr<Attempt> HandleBatch(UnaryCall& unary) {
  Call& call = unary.call();
  ScratchArena arena;
  auto& request = arena.New<v1::BatchDecideRequest>();
  auto& response = arena.New<v1::BatchDecideResponse>();
  KVERDICT_RETURN_IF_ERROR(unary.Parse(request));
  KVERDICT_RETURN_IF_ERROR(call.resources().limits.CheckBatchItems(request.requests_size()));
  AnswerMeter meter(call, call.admission().bytes(), &response.results());
  const auto must_stop = [&meter] { return meter.MustStop(); };
  if (!service::Decide(request, response, must_stop).ok()) return meter.WhyStopped();
  KVERDICT_RETURN_IF_ERROR(meter.Finish());
  KVERDICT_RETURN_IF_ERROR(unary.Respond(response));
  for (int i = 0; i < response.results_size(); ++i) call.Record(OutcomeOf(response.results(i)), i);
  return Attempt::kAnswered;
}

constexpr UnaryCall::Handler kHandleRemediation =
    HandleTyped<v1::DECISION_REMEDIATION, v1::EvaluateRemediationRequest,
                v1::EvaluateRemediationResponse>;
constexpr UnaryCall::Handler kHandleMcmReplicas =
    HandleTyped<v1::DECISION_MCM_REPLICAS, v1::ComputeMcmReplicasRequest,
                v1::ComputeMcmReplicasResponse>;
constexpr UnaryCall::Handler kHandleMachinePhase =
    HandleTyped<v1::DECISION_MACHINE_PHASE, v1::DeriveMachinePhaseRequest,
                v1::DeriveMachinePhaseResponse>;
constexpr UnaryCall::Handler kHandleRestrictions =
    HandleTyped<v1::DECISION_RESTRICTIONS, v1::ExplainRestrictionsRequest,
                v1::ExplainRestrictionsResponse>;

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
  explicit DecisionService(const CallResources& resources) : resources_(resources) {}

  Reactor* EvaluateRemediation(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return UnaryCall::Start(remediation_, *context, *in, *out, kHandleRemediation);
  }
  Reactor* ComputeMcmReplicas(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return UnaryCall::Start(mcm_replicas_, *context, *in, *out, kHandleMcmReplicas);
  }
  Reactor* DeriveMachinePhase(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return UnaryCall::Start(machine_phase_, *context, *in, *out, kHandleMachinePhase);
  }
  Reactor* ExplainRestrictions(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return UnaryCall::Start(restrictions_, *context, *in, *out, kHandleRestrictions);
  }
  Reactor* BatchDecide(Context* context, const ByteBuffer* in, ByteBuffer* out) override {
    return UnaryCall::Start(batch_, *context, *in, *out, HandleBatch);
  }
  StreamReactor* DecideObjects(Context* context) override {
    return StartDumpCall(objects_, *context);
  }

 private:
  Method Named(absl::string_view name) const {
    const std::string path = absl::StrCat("/", Generated::service_full_name(), "/", name);
    return {.resources = resources_, .name = name, .metrics = resources_.metrics.ForMethod(path)};
  }

  const CallResources& resources_;
  const Method remediation_ = Named("EvaluateRemediation");
  const Method mcm_replicas_ = Named("ComputeMcmReplicas");
  const Method machine_phase_ = Named("DeriveMachinePhase");
  const Method restrictions_ = Named("ExplainRestrictions");
  const Method batch_ = Named("BatchDecide");
  const Method objects_ = Named("DecideObjects");
};

}  // namespace

std::unique_ptr<grpc::Service> MakeDecisionService(const CallResources& resources) {
  return std::make_unique<DecisionService>(resources);
}

}  // namespace kverdict::server
