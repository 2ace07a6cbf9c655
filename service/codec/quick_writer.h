#pragma once

#include <cstdint>
#include <string>

#include "google/protobuf/message.h"

namespace kverdict::codec {

enum class Layout : uint8_t { kCompact, kIndented };

// Appends the bytes that protobuf's codec would, but with each map's entries sorted. False, with
// `out` as it was, for a time outside its type's range or a kind of field that it does not know.
bool WriteUsualJson(const google::protobuf::Message& message, Layout layout, std::string& out);

}  // namespace kverdict::codec
