#pragma once

#include <memory>
#include <string>

#include "http/wire/site.h"

namespace kverdict::server::http {

// A thread with its own connections, on Boost.Asio, which no other file need then include.
class Loop {
 public:
  explicit Loop(Site& site);
  // Waits for its connections to end, so the site must be draining.
  ~Loop();

  // Takes over a connected socket, which the site has already counted. Safe from any thread.
  void Adopt(int descriptor, int family, std::string peer);

 private:
  class Connection;
  struct State;

  const std::unique_ptr<State> state_;
};

}  // namespace kverdict::server::http
