#pragma once

#include <grpcpp/support/server_interceptor.h>

#include <memory>

#include "server/metrics.h"

namespace kverdict::server {

// Counts the calls that gRPC answers itself: health, reflection and unknown methods. The six RPCs
// count themselves, and are spared the cost of an interceptor.
std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface> CountLibraryCalls(
    const Metrics& metrics);

}  // namespace kverdict::server
