#include "base/address.h"

#include <netdb.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace kverdict::server {
namespace {

using AddressList = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

absl::Status SystemError(int error) {
  return absl::UnavailableError(std::generic_category().message(error));
}

absl::StatusOr<AddressList> Resolve(const std::string& host, int port) {
  addrinfo hints = {};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* list = nullptr;
  const int error = getaddrinfo(host.c_str(), absl::StrCat(port).c_str(), &hints, &list);
  if (error != 0) return absl::InvalidArgumentError(gai_strerror(error));
  return AddressList(list, freeaddrinfo);
}

std::string PreferredIp(const addrinfo& first) {
  const addrinfo* chosen = &first;
  while (chosen != nullptr && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
  if (chosen == nullptr) chosen = &first;
  std::array<char, NI_MAXHOST> ip = {};
  getnameinfo(chosen->ai_addr, chosen->ai_addrlen, ip.data(), ip.size(), nullptr, 0,
              NI_NUMERICHOST);
  return ip.data();
}

absl::Status CheckPortFree(const addrinfo& address) {
  const int probe = socket(address.ai_family, SOCK_STREAM, 0);
  if (probe < 0) return SystemError(errno);
  const absl::Cleanup close_probe = [probe] { close(probe); };
  const int on = 1;
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  if (bind(probe, address.ai_addr, address.ai_addrlen) != 0) return SystemError(errno);
  return absl::OkStatus();
}

absl::Status CheckPathFree(const std::string& path) {
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
  if (probe < 0) return SystemError(errno);
  const absl::Cleanup close_probe = [probe] { close(probe); };
  sockaddr_un address = {};
  address.sun_family = AF_UNIX;
  path.copy(address.sun_path, sizeof(address.sun_path) - 1);
  const auto* generic = reinterpret_cast<const sockaddr*>(&address);

  struct stat file = {};
  if (lstat(path.c_str(), &file) != 0) {
    if (bind(probe, generic, sizeof(address)) != 0) return SystemError(errno);
    unlink(path.c_str());
    return absl::OkStatus();
  }
  if (!S_ISSOCK(file.st_mode)) return absl::UnavailableError("it exists and is not a socket");
  // A socket that refuses is left over from a server that was killed; gRPC replaces it.
  const bool stale = connect(probe, generic, sizeof(address)) != 0 && errno == ECONNREFUSED;
  return stale ? absl::OkStatus() : SystemError(EADDRINUSE);
}

}  // namespace

absl::StatusOr<Address> Address::Parse(absl::string_view text) {
  Address address;
  if (absl::ConsumePrefix(&text, "unix://") || absl::ConsumePrefix(&text, "unix:")) {
    constexpr size_t kLongestPath = sizeof(sockaddr_un::sun_path) - 1;
    // gRPC reads the address as a URI, where these three characters have a meaning.
    if (text.empty() || text.size() > kLongestPath || text.find_first_of("%?#") != text.npos) {
      return absl::InvalidArgumentError(
          absl::StrCat("expected a path of 1 to ", kLongestPath, " bytes without %, ? or #"));
    }
    address.path_ = std::string(text);
    return address;
  }
  const size_t colon = text.rfind(':');
  absl::string_view host = text.substr(0, colon);
  const bool bracketed = absl::StartsWith(host, "[") && absl::EndsWith(host, "]");
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (colon == text.npos || (!bracketed && absl::StrContains(host, ":")) ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port_) || address.port_ < 0 ||
      address.port_ > 65535) {
    return absl::InvalidArgumentError("expected HOST:PORT, with a port from 0 to 65535");
  }
  if (host == "localhost") host = "127.0.0.1";  // A bare root has no /etc/hosts.
  const auto resolved = Resolve(host.empty() ? "0.0.0.0" : std::string(host), address.port_);
  if (!resolved.ok()) return resolved.status();
  address.ip_ = PreferredIp(**resolved);
  return address;
}

bool Address::is_local() const {
  return is_unix() || ip_ == "::1" || absl::StartsWith(ip_, "127.");
}

absl::Status Address::CheckFree() const {
  if (is_unix()) return CheckPathFree(path_);
  const auto resolved = Resolve(ip_, port_);
  return resolved.ok() ? CheckPortFree(**resolved) : resolved.status();
}

std::string Address::WithPort(int port) const {
  if (is_unix()) return "unix:" + path_;
  return absl::StrContains(ip_, ":") ? absl::StrCat("[", ip_, "]:", port)
                                     : absl::StrCat(ip_, ":", port);
}

}  // namespace kverdict::server
