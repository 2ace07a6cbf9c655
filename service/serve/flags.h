#pragma once

#include "serve/serve.h"

namespace CLI {
class App;
}

namespace kverdict::server {

// Adds the flags of `serve` to `command`, each also read from its KVERDICT_ variable. Parsing
// writes to `options`, which must outlive it.
void AddServeFlags(CLI::App& command, ServeOptions& options);

}  // namespace kverdict::server
