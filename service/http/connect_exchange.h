#pragma once

#include <memory>

#include "engine/engine.h"
#include "http/wire/routes.h"

namespace kverdict::server::http {

// A unary call in Connect's protocol, as Routes::Route starts it. `method` must have a handler.
std::unique_ptr<Exchange> StartConnectCall(const Method& method, Request& request,
                                           Response& response);

}  // namespace kverdict::server::http
