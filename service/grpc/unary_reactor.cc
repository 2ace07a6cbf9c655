#include "grpc/unary_reactor.h"

#include <memory>
#include <optional>
#include <utility>

#include "engine/idle_timer.h"
#include "engine/unary_call.h"
#include "grpc/adapters.h"

namespace kverdict::server {
namespace {

struct Exchange {
  Exchange(const Method& method, grpc::CallbackServerContext& grpc_context,
           const grpc::ByteBuffer& in, grpc::ByteBuffer& out)
      : context(grpc_context), request(in), reply(out), unary(method, context, request, reply) {}

  GrpcContext context;
  GrpcReceived request;
  UnaryReply reply;
  UnaryCall unary;
};

// Keeps a call, and so its share of the limits, until its answer has left. It deletes itself.
class HoldingReactor final : public grpc::ServerUnaryReactor {
 public:
  explicit HoldingReactor(std::unique_ptr<Exchange> exchange)
      : exchange_(std::move(exchange)), idle_timer_(call().engine().idle_watch()) {}

  void AnswerOnPool() {
    exchange_->unary.AnswerOnPool([this](const absl::Status& status) { End(status); });
  }

  void End(const absl::Status& status) {
    call().Conclude(status);
    idle_timer_.Start([&] { Finish(ToGrpc(status)); }, [this] { call().CancelAsIdle(); });
  }

 private:
  void OnDone() override { delete this; }

  Call& call() { return exchange_->unary.call(); }

  std::unique_ptr<Exchange> exchange_;
  IdleTimer idle_timer_;  // Last, so that it stops before the call is destroyed.
};

}  // namespace

grpc::ServerUnaryReactor* StartUnaryCall(const Method& method, grpc::CallbackServerContext& context,
                                         const grpc::ByteBuffer& request,
                                         grpc::ByteBuffer& response) {
  auto exchange = std::make_unique<Exchange>(method, context, request, response);
  const std::optional<absl::Status> status = exchange->unary.AnswerHere();
  if (status.has_value() && exchange->unary.IsBrief(*status)) {
    exchange->unary.call().Conclude(*status);
    exchange.reset();
    // gRPC ends its own reactor without a hop between threads.
    grpc::ServerUnaryReactor* reactor = context.DefaultReactor();
    reactor->Finish(ToGrpc(*status));
    return reactor;
  }
  auto* reactor = new HoldingReactor(std::move(exchange));
  if (status.has_value()) {
    reactor->End(*status);
  } else {
    reactor->AnswerOnPool();
  }
  return reactor;
}

}  // namespace kverdict::server
