#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "http/wire/message.h"

namespace kverdict::server::http {

// The most that a request's line and headers may take together.
inline constexpr size_t kMaxHeadBytes = size_t{16} << 10;

// Boost.Beast's parser of HTTP/1.1, which no other file need then include.
class RequestParser {
 public:
  struct Step {
    size_t used = 0;         // The rest must be given again, with more bytes if none was used.
    absl::string_view body;  // A part of it, within the bytes given.
    // If the bytes are no request, after which nothing more can be read from their connection.
    absl::Status error;
    int http_status = 400;
  };

  // Writes each head to `request`.
  explicit RequestParser(Request& request);
  ~RequestParser();

  // Reads the head or one part of the body, never both. Not once the request is whole.
  Step Parse(absl::string_view bytes);

  void StartNextRequest();

  bool has_head() const;
  bool is_whole() const;

  // These two need the head.
  std::optional<int64_t> announced_bytes() const;
  bool keeps_alive() const;

 private:
  class Beast;
  struct Storage;

  void CheckFraming(Step& step) const;

  Request& request_;
  const std::unique_ptr<Storage> storage_;
  Beast* beast_ = nullptr;  // In `storage_`. Each request has a new one.
  size_t head_bytes_ = 0;
};

}  // namespace kverdict::server::http
