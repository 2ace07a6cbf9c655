#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kverdict::server {

// Where to listen: one IP address and a port, or a Unix socket.
class Address {
 public:
  // Reads HOST:PORT, [IPV6]:PORT, :PORT (every IPv4 interface) or unix:PATH. A host name stands
  // for one address, IPv4 if it has one, so that what is checked is what is bound.
  static absl::StatusOr<Address> Parse(absl::string_view text);

  bool is_unix() const { return !path_.empty(); }
  const std::string& path() const { return path_; }
  const std::string& ip() const { return ip_; }
  int port() const { return port_; }

  // Whether only this machine can connect.
  bool is_local() const;

  // Says why the address cannot be bound. gRPC gives no reason, and takes over a Unix socket that
  // another server is using.
  absl::Status CheckFree() const;

  std::string ToString() const { return WithPort(port_); }
  std::string WithPort(int port) const;

 private:
  std::string ip_;
  int port_ = 0;
  std::string path_;
};

}  // namespace kverdict::server
