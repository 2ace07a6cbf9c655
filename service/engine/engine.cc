#include "engine/engine.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/borrowed_messages.h"
#include "base/scratch_arena.h"
#include "engine/answer_meter.h"
#include "engine/decide.h"
#include "engine/unary_call.h"
#include "kverdict/error.h"
#include "values/errors.h"
#include "values/interruption.h"

namespace kverdict::server {
namespace {

template <v1::Decision kDecision, typename Request, typename Response>
absl::StatusOr<Attempt> HandleTyped(UnaryCall& unary) {
  BorrowedMessages<Request, Response> messages;
  Request& request = messages.request();
  Response& response = messages.response();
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
  KVERDICT_RETURN_IF_ERROR(unary.Respond(response, response.ByteSizeLong()));
  unary.call().Record(OutcomeOf(kDecision, response));
  if (unary.IsBrief(absl::OkStatus())) messages.KeepAsSmall();
  return Attempt::kAnswered;
}

absl::StatusOr<Attempt> HandleBatch(UnaryCall& unary) {
  Call& call = unary.call();
  ScratchArena arena;
  auto& request = arena.New<v1::BatchDecideRequest>();
  auto& response = arena.New<v1::BatchDecideResponse>();
  KVERDICT_RETURN_IF_ERROR(unary.Parse(request));
  KVERDICT_RETURN_IF_ERROR(call.engine().limits().CheckBatchItems(request.requests_size()));
  AnswerMeter meter(call, call.admission().bytes(), &response.results());
  const auto must_stop = [&meter] { return meter.MustStop(); };
  if (!service::Decide(request, response, must_stop).ok()) return meter.WhyStopped();
  const size_t wire_bytes = response.ByteSizeLong();
  KVERDICT_RETURN_IF_ERROR(meter.Finish(wire_bytes));
  KVERDICT_RETURN_IF_ERROR(unary.Respond(response, wire_bytes));
  for (int i = 0; i < response.results_size(); ++i) call.Record(OutcomeOf(response.results(i)), i);
  return Attempt::kAnswered;
}

constexpr std::array<std::pair<absl::string_view, UnaryHandler>, 6> kHandlers = {{
    {"EvaluateRemediation", HandleTyped<v1::DECISION_REMEDIATION, v1::EvaluateRemediationRequest,
                                        v1::EvaluateRemediationResponse>},
    {"ComputeMcmReplicas", HandleTyped<v1::DECISION_MCM_REPLICAS, v1::ComputeMcmReplicasRequest,
                                       v1::ComputeMcmReplicasResponse>},
    {"DeriveMachinePhase", HandleTyped<v1::DECISION_MACHINE_PHASE, v1::DeriveMachinePhaseRequest,
                                       v1::DeriveMachinePhaseResponse>},
    {"ExplainRestrictions", HandleTyped<v1::DECISION_RESTRICTIONS, v1::ExplainRestrictionsRequest,
                                        v1::ExplainRestrictionsResponse>},
    {"BatchDecide", HandleBatch},
    {"DecideObjects", nullptr},
}};

}  // namespace

Engine::Engine(const LimitOptions& options, Metrics& metrics, LogQueue* decision_log)
    : metrics_(metrics),
      decision_log_(decision_log),
      limits_(options, metrics.limits),
      memory_release_(absl::Seconds(1), [this] { limits_.ReleaseFreedMemory(); }),
      idle_watch_(options.idle_timeout),
      pool_(options.workers) {
  methods_.reserve(kHandlers.size());
  for (const auto& [name, handler] : kHandlers) {
    const std::string path = absl::StrCat("/kverdict.v1.DecisionService/", name);
    methods_.push_back({*this, name, metrics.ForMethod(path), handler});
  }
}

const Method* Engine::FindMethod(absl::string_view name) const {
  const auto found = std::ranges::find(methods_, name, &Method::name);
  return found == methods_.end() ? nullptr : &*found;
}

}  // namespace kverdict::server
