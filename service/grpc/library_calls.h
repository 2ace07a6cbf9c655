#pragma once

#include <grpcpp/support/server_interceptor.h>

#include <memory>
#include <vector>

#include "telemetry/metrics.h"

namespace kverdict::server {

// The methods of health and reflection.
std::vector<MethodName> LibraryMethods();

// Sends what gRPC has to say through the Log.
void HookGrpcLog();

// Counts the calls that gRPC answers itself: health, reflection and unknown methods. The six RPCs
// count themselves, and are spared the cost of an interceptor.
std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> CountLibraryCalls(
    const Metrics& metrics);

}  // namespace kverdict::server
