#pragma once

#include <memory>

#include "engine/engine.h"
#include "http/wire/routes.h"

namespace kverdict::server::http {

// POST /v1/explain, as Routes::Route starts it. It is counted and logged as a call of `method`.
std::unique_ptr<Exchange> StartExplainCall(const Method& method, Request& request,
                                           Response& response);

}  // namespace kverdict::server::http
