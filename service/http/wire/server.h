#pragma once

#include <list>
#include <string>
#include <thread>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "base/address.h"
#include "http/wire/loop.h"
#include "http/wire/routes.h"
#include "http/wire/site.h"

namespace kverdict::server::http {

// An HTTP/1.1 server on one address.
class Server {
 public:
  // `routes`, and what `options` points to, must outlive it.
  Server(const ServerOptions& options, Routes& routes) : site_{options, routes} {}
  // Waits for a drain to end, or else ends all requests at once.
  ~Server();

  absl::Status Start(const Address& address);

  // With the port that was picked.
  const std::string& address() const { return address_; }

  // From now on, each response ends its connection.
  void SendClientsAway() { site_.leaving = true; }

  // Stops accepting, and gives the requests under way this long. It does not wait.
  void StartDrain(absl::Duration timeout);

 private:
  absl::Status Listen(const Address& address);
  void AcceptUntilDrain();
  // False if the system has no descriptor or no memory for it.
  bool Accept(Loop& loop);

  Site site_;
  std::string address_;
  std::string socket_path_;
  int listener_ = -1;
  int stop_event_ = -1;
  std::list<Loop> loops_;
  std::thread acceptor_;
};

}  // namespace kverdict::server::http
