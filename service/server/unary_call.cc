#include "server/unary_call.h"

#include <cstdint>
#include <limits>

#include "server/parsed_size.h"
#include "values/errors.h"

namespace kverdict::server {
namespace {

// Deciding takes the parsed request, the rules' working set, and the response, parsed and not.
constexpr int64_t kMemoryPerParsedByte = 4;

// Messages this short weigh about as much as gRPC's own state for a call, which a refusal has too.
constexpr size_t kBriefCallBytes = size_t{8} << 10;

}  // namespace

UnaryCall::UnaryCall(const Method& method, grpc::CallbackServerContext& context,
                     const grpc::ByteBuffer& request, grpc::ByteBuffer& response)
    : call_(method, context), request_(request), response_(response) {}

grpc::ServerUnaryReactor* UnaryCall::Start(const Method& method,
                                           grpc::CallbackServerContext& context,
                                           const grpc::ByteBuffer& request,
                                           grpc::ByteBuffer& response, Handler handler) {
  auto* unary = new UnaryCall(method, context, request, response);
  if (const absl::Status admitted = unary->Admit(); !admitted.ok()) {
    unary->EndHere(admitted);
    return unary;
  }
  const absl::StatusOr<Attempt> attempt =
      unary->call_.admission().is_large() ? Attempt::kNeedsPool : handler(*unary);
  if (attempt.ok() && *attempt == Attempt::kNeedsPool) {
    unary->RunOnPool(handler);
  } else {
    unary->EndHere(attempt.status());
  }
  return unary;
}

void UnaryCall::RunOnPool(Handler handler) {
  call_.resources().pool.Submit([this, handler] {
    const absl::Status abandoned = call_.Abandoned();
    End(abandoned.ok() ? handler(*this).status() : abandoned);
  });
}

absl::Status UnaryCall::Admit() {
  const auto bytes = static_cast<int64_t>(request_.Length());
  KVERDICT_RETURN_IF_ERROR(call_.resources().limits.CheckMessageBytes(bytes));
  return call_.admission().Hold(bytes);
}

absl::Status UnaryCall::Parse(google::protobuf::Message& request) {
  const WireMessage wire(request_);
  if (call_.admission().is_large()) {
    const int64_t parsed = EstimateParsedSize(wire.bytes(), *request.GetDescriptor());
    KVERDICT_RETURN_IF_ERROR(call_.admission().Hold(static_cast<int64_t>(request_.Length()) +
                                                    parsed * kMemoryPerParsedByte));
  }
  return wire.ParseInto(request);
}

absl::Status UnaryCall::Respond(const google::protobuf::Message& response) {
  KVERDICT_RETURN_IF_ERROR(call_.Abandoned());
  const size_t size = response.ByteSizeLong();
  const auto bytes = static_cast<int64_t>(size);
  if (bytes > std::numeric_limits<int>::max()) {
    return call_.resources().limits.CheckResultBytes(bytes);
  }
  // A client that reads slowly makes us keep the answer.
  Admission& admission = call_.admission();
  const int64_t kept = admission.is_large() ? static_cast<int64_t>(request_.Length()) : 0;
  KVERDICT_RETURN_IF_ERROR(admission.Hold(kept + bytes));
  response_ = Serialize(response, size);
  return absl::OkStatus();
}

// Ends a call on the thread that received it. In a flood, gRPC takes in thousands of calls before
// it reports that the first answer has left. If those counted, the rest would be refused for
// nothing.
void UnaryCall::EndHere(const absl::Status& status) {
  if (status.ok() && request_.Length() + response_.Length() > kBriefCallBytes) return End(status);
  call_.admission().Release();
  released_ = true;
  Finish(call_.Conclude(status));
}

// The call keeps its share until the answer has left.
void UnaryCall::End(const absl::Status& status) {
  idle_timer_.emplace(call_.resources().idle_watch)
      .Start([&] { Finish(call_.Conclude(status)); }, [this] { call_.CancelAsIdle(); });
}

}  // namespace kverdict::server
