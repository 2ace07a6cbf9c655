#include "grpc/library_calls.h"

#include <grpc/support/log.h>
#include <grpcpp/server_context.h>
#include <grpcpp/version_info.h>

#include <atomic>

#include "absl/strings/match.h"
#include "grpc/health/v1/health.pb.h"
#include "telemetry/log.h"

namespace kverdict::server {
namespace {

using grpc::experimental::InterceptionHookPoints;
using grpc::experimental::Interceptor;

class CallCounter final : public Interceptor {
 public:
  explicit CallCounter(const MethodMetrics& metrics)
      : metrics_(metrics), start_(metrics.Started()) {}
  ~CallCounter() override { Count(absl::StatusCode::kCancelled); }

  void Intercept(grpc::experimental::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(InterceptionHookPoints::PRE_SEND_STATUS)) {
      const auto code = static_cast<absl::StatusCode>(batch->GetSendStatus().error_code());
      // That is how the health service ends a watch whose client has gone.
      Count(code == absl::StatusCode::kUnknown ? absl::StatusCode::kCancelled : code);
    }
    batch->Proceed();
  }

 private:
  void Count(absl::StatusCode code) {
    if (!counted_.exchange(true)) metrics_.Handled(code, start_);
  }

  const MethodMetrics& metrics_;
  const MethodMetrics::Clock::time_point start_;
  std::atomic<bool> counted_ = false;
};

class Factory final : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  explicit Factory(const Metrics& metrics) : metrics_(metrics) {}

  Interceptor* CreateServerInterceptor(grpc::experimental::ServerRpcInfo* info) override {
    const absl::string_view path = absl::NullSafeStringView(info->method());
    const MethodMetrics& method = metrics_.ForMethod(path);
    const bool counts_itself =
        absl::StartsWith(path, "/kverdict.") && &method != &metrics_.unknown_method();
    return counts_itself ? nullptr : new CallCounter(method);
  }

 private:
  const Metrics& metrics_;
};

}  // namespace

std::vector<MethodName> LibraryMethods() {
  // Naming the health descriptor also links it in, which is how reflection finds it.
  std::vector<MethodName> methods =
      MethodsOf(*grpc::health::v1::HealthCheckRequest::descriptor()->file()->service(0));
  methods.push_back({"bidi_stream", "grpc.reflection.v1.ServerReflection", "ServerReflectionInfo"});
  methods.push_back(
      {"bidi_stream", "grpc.reflection.v1alpha.ServerReflection", "ServerReflectionInfo"});
  return methods;
}

// From 1.65 on it writes to Abseil's log, which the Log has taken over.
void HookGrpcLog() {
#if GRPC_CPP_VERSION_MINOR < 65
  gpr_set_log_function([](gpr_log_func_args* entry) {
    WriteLibraryLine(entry->severity == GPR_LOG_SEVERITY_ERROR, entry->message);
  });
#endif
}

std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> CountLibraryCalls(
    const Metrics& metrics) {
  return std::make_unique<Factory>(metrics);
}

}  // namespace kverdict::server
