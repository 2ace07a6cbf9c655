#pragma once

namespace kverdict::service {

// The release, as in `0.1.0`.
const char* Version();

}  // namespace kverdict::service
