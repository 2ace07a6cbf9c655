#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace kverdict::cli {

// The arguments as CLI11 wants them, last first, with `-n=shop` meaning what it does to kubectl.
std::vector<std::string> Arguments(const CLI::App& app, int argc, char** argv);

}  // namespace kverdict::cli
