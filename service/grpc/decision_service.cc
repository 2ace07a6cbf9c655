#include "grpc/decision_service.h"

#include "grpc/objects_reactor.h"
#include "grpc/unary_reactor.h"
#include "kverdict/v1/service.grpc.pb.h"
#include "unary_rpcs.h"

namespace kverdict::server {
namespace {

using grpc::ByteBuffer;
using Context = grpc::CallbackServerContext;
using Generated = v1::DecisionService;
using Reactor = grpc::ServerUnaryReactor;

// gRPC generates a template and a function for each RPC, so only the preprocessor can list them.
// clang-format off
#define KVERDICT_RAW(Rpc) Generated::WithRawCallbackMethod_##Rpc<
#define KVERDICT_END(Rpc) >  // NOLINT(bugprone-macro-parentheses)
using RawService =
    KVERDICT_UNARY_RPCS(KVERDICT_RAW)
    Generated::WithRawCallbackMethod_DecideObjects<Generated::Service>
    KVERDICT_UNARY_RPCS(KVERDICT_END);
// clang-format on

#define KVERDICT_METHOD(Rpc) const Method& method_##Rpc = *engine_.FindMethod(#Rpc);
#define KVERDICT_HANDLER(Rpc)                                                      \
  Reactor* Rpc(Context* context, const ByteBuffer* in, ByteBuffer* out) override { \
    return StartUnaryCall(method_##Rpc, *context, *in, *out);                      \
  }

class DecisionService final : public RawService {
 public:
  explicit DecisionService(const Engine& engine) : engine_(engine) {}

  KVERDICT_UNARY_RPCS(KVERDICT_HANDLER)
  StreamReactor* DecideObjects(Context* context) override {
    return StartObjectsCall(objects_, *context);
  }

 private:
  const Engine& engine_;
  KVERDICT_UNARY_RPCS(KVERDICT_METHOD)
  const Method& objects_ = *engine_.FindMethod("DecideObjects");
};

}  // namespace

std::unique_ptr<grpc::Service> MakeDecisionService(const Engine& engine) {
  return std::make_unique<DecisionService>(engine);
}

}  // namespace kverdict::server
