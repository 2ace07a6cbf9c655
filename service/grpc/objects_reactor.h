#pragma once

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/server_callback.h>

#include "engine/engine.h"

namespace kverdict::server {

using StreamReactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

// Starts a DecideObjects call. The reactor deletes itself.
StreamReactor* StartObjectsCall(const Method& method, grpc::CallbackServerContext& context);

}  // namespace kverdict::server
