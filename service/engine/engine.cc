#include "engine/engine.h"

#include <algorithm>
#include <functional>

#include "absl/strings/str_cat.h"
#include "base/scratch_arena.h"
#include "engine/answer_meter.h"
#include "engine/decide.h"
#include "engine/messages/borrowed_messages.h"
#include "engine/unary_call.h"
#include "kverdict/error.h"
#include "values/errors.h"
#include "values/interruption.h"

namespace kverdict::server {
namespace {

absl::StatusOr<Attempt> HandleTyped(UnaryCall& unary) {
  const decisions::Traits& traits = *unary.call().method().decision;
  BorrowedMessages messages(traits);
  google::protobuf::Message& request = messages.request();
  google::protobuf::Message& response = messages.response();
  KVERDICT_RETURN_IF_ERROR(unary.Parse(request));
  AnswerMeter meter(unary.call(), unary.call().admission().bytes());
  const std::function<bool()> must_stop = [&meter] { return meter.MustStop(); };
  const InterruptionScope scope(must_stop);
  absl::Status decided = service::Decide(*traits.typed, request, response);
  if (scope.interrupted()) return meter.WhyStopped();
  if (!decided.ok()) {
    unary.call().Record(OutcomeOf(traits.decision, ToError(decided)));
    return decided;
  }
  KVERDICT_RETURN_IF_ERROR(unary.Respond(response, response.ByteSizeLong()));
  unary.call().Record(OutcomeOf(traits.decision, response));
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

absl::StatusOr<Attempt> HandleUnclaimed(UnaryCall& /*unary*/) {
  return absl::UnimplementedError("no decision's descriptor takes this request as `typed`");
}

}  // namespace

Engine::Engine(const LimitOptions& options, Metrics& metrics, LogQueue* decision_log)
    : metrics_(metrics),
      decision_log_(decision_log),
      limits_(options, metrics.limits),
      memory_release_(absl::Seconds(1), [this] { limits_.ReleaseFreedMemory(); }),
      idle_watch_(options.idle_timeout),
      pool_(options.workers) {
  const google::protobuf::ServiceDescriptor& rpcs = service::DecisionRpcs();
  for (int i = 0; i < rpcs.method_count(); ++i) {
    const google::protobuf::MethodDescriptor& rpc = *rpcs.method(i);
    const std::string path = absl::StrCat("/", rpcs.full_name(), "/", rpc.name());
    Method method = {.engine = *this, .name = rpc.name(), .metrics = metrics.ForMethod(path)};
    if (const decisions::Descriptor* decision = service::DecisionTaking(*rpc.input_type())) {
      method.handler = HandleTyped;
      method.decision = &decision->traits();
    } else if (rpc.input_type() == v1::BatchDecideRequest::descriptor()) {
      method.handler = HandleBatch;
    } else if (rpc.input_type() != v1::DecideObjectsRequest::descriptor()) {
      method.handler = HandleUnclaimed;
    }
    methods_.push_back(method);
  }
}

const Method* Engine::FindMethod(absl::string_view name) const {
  const auto found = std::ranges::find(methods_, name, &Method::name);
  return found == methods_.end() ? nullptr : &*found;
}

}  // namespace kverdict::server
