#include "engine/decide.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "decisions/registry.h"
#include "kverdict/error.h"
#include "kverdict/objects.h"
#include "values/errors.h"
#include "values/interruption.h"
#include "values/time.h"

namespace kverdict::service {
namespace {

absl::Status NothingAsked() {
  const google::protobuf::OneofDescriptor& choices =
      *v1::DecisionRequest::descriptor()->oneof_decl(0);
  std::string problem = "set one of ";
  for (int i = 0; i < choices.field_count(); ++i) {
    if (i > 0) problem += i + 1 < choices.field_count() ? ", " : " and ";
    problem += choices.field(i)->name();
  }
  return InvalidField("request", problem);
}

absl::Status DecideItem(absl::Time now, v1::DecisionRequest& item, v1::DecisionResult& result) {
  for (const decisions::Descriptor* descriptor : decisions::All()) {
    const decisions::Traits& traits = descriptor->traits();
    if (traits.typed == nullptr || traits.typed->item_case() != item.request_case()) continue;
    result.set_decision(traits.decision);
    return traits.typed->DecideItem([now] { return now; }, item, result);
  }
  return NothingAsked();
}

}  // namespace

const google::protobuf::ServiceDescriptor& DecisionRpcs() {
  return *v1::DecideObjectsRequest::descriptor()->file()->service(0);
}

std::unique_ptr<google::protobuf::Message> NewMessage(const google::protobuf::Descriptor& type) {
  return std::unique_ptr<google::protobuf::Message>(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
}

const decisions::Descriptor* DecisionTaking(const google::protobuf::Descriptor& request) {
  for (const decisions::Descriptor* descriptor : decisions::All()) {
    const decisions::TypedCore* typed = descriptor->traits().typed;
    if (typed != nullptr && typed->empty_request().GetDescriptor() == &request) return descriptor;
  }
  return nullptr;
}

absl::Status DecideAny(google::protobuf::Message& request, google::protobuf::Message& response) {
  const google::protobuf::Descriptor& type = *request.GetDescriptor();
  if (&type == v1::BatchDecideRequest::descriptor()) {
    return Decide(static_cast<v1::BatchDecideRequest&>(request),
                  static_cast<v1::BatchDecideResponse&>(response));
  }
  if (&type == v1::DecideObjectsRequest::descriptor()) {
    auto& dump = static_cast<v1::DecideObjectsRequest&>(request);
    FillNow(dump);
    return DecideObjects(dump, static_cast<v1::DecideObjectsResponse&>(response));
  }
  const decisions::Descriptor* decision = DecisionTaking(type);
  if (decision == nullptr) {
    return absl::UnimplementedError(absl::StrCat("no decision takes a ", type.name()));
  }
  return Decide(*decision->traits().typed, request, response);
}

absl::Status Decide(const decisions::TypedCore& core, google::protobuf::Message& request,
                    google::protobuf::Message& response) {
  return core.Decide(absl::Now, request, response);
}

absl::Status Decide(v1::BatchDecideRequest& request, v1::BatchDecideResponse& response,
                    const std::function<bool()>& cancelled) {
  const absl::Time now = absl::Now();
  SetTimestamp(now, *response.mutable_evaluate_time());
  response.mutable_results()->Reserve(request.requests_size());
  InterruptionScope scope(cancelled);
  for (v1::DecisionRequest& item : *request.mutable_requests()) {
    if (scope.Ask()) break;
    v1::DecisionResult& result = *response.add_results();
    const absl::Status status = DecideItem(now, item, result);
    if (!status.ok()) *result.mutable_error() = ToError(status);
  }
  return scope.interrupted() ? absl::CancelledError("the caller has given up") : absl::OkStatus();
}

void FillNow(v1::DecideObjectsRequest& options) { decisions::FillNow(absl::Now, options); }

}  // namespace kverdict::service
