#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace kverdict::cli {

// CLI11's own layout differs between its versions, and the older ones do not wrap.
std::string Help(const CLI::App* command, const std::string& name, CLI::AppFormatMode mode);

}  // namespace kverdict::cli
