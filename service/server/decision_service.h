#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "server/call.h"

namespace kverdict::server {

// The six RPCs. `resources` must outlive the service.
std::unique_ptr<grpc::Service> MakeDecisionService(const CallResources& resources);

}  // namespace kverdict::server
