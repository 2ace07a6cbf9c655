#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include "engine/engine.h"

namespace kverdict::server {

// Starts a unary call. The reactor needs no deleting.
grpc::ServerUnaryReactor* StartUnaryCall(const Method& method, grpc::CallbackServerContext& context,
                                         const grpc::ByteBuffer& request,
                                         grpc::ByteBuffer& response);

}  // namespace kverdict::server
