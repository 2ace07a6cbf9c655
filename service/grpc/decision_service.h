#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "engine/engine.h"

namespace kverdict::server {

// The six RPCs. `engine` must outlive the service.
std::unique_ptr<grpc::Service> MakeDecisionService(const Engine& engine);

}  // namespace kverdict::server
