#include "http/wire/server.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "values/errors.h"

namespace kverdict::server::http {
namespace {

struct SocketAddress {
  sockaddr* generic() { return reinterpret_cast<sockaddr*>(&storage); }

  sockaddr_storage storage = {};
  socklen_t size = sizeof(storage);
};

absl::Status LastError() { return absl::UnavailableError(std::generic_category().message(errno)); }

void SetOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof(value));
}

absl::Status Resolve(const Address& address, SocketAddress& resolved) {
  if (address.is_unix()) {
    sockaddr_un local = {};
    local.sun_family = AF_UNIX;
    address.path().copy(local.sun_path, sizeof(local.sun_path) - 1);
    resolved.size = sizeof(local);
    std::memcpy(&resolved.storage, &local, sizeof(local));
    return absl::OkStatus();
  }
  addrinfo hints = {};
  hints.ai_flags = AI_NUMERICHOST;
  addrinfo* found = nullptr;
  const int error =
      getaddrinfo(address.ip().c_str(), absl::StrCat(address.port()).c_str(), &hints, &found);
  if (error != 0) return absl::InvalidArgumentError(gai_strerror(error));
  resolved.size = found->ai_addrlen;
  std::memcpy(&resolved.storage, found->ai_addr, found->ai_addrlen);
  freeaddrinfo(found);
  return absl::OkStatus();
}

// As gRPC writes it: ipv4:127.0.0.1:43334, ipv6:[::1]:43334 or unix:
std::string Describe(SocketAddress& address) {
  if (address.storage.ss_family == AF_UNIX) return "unix:";
  std::array<char, NI_MAXHOST> ip = {};
  std::array<char, NI_MAXSERV> port = {};
  getnameinfo(address.generic(), address.size, ip.data(), ip.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  return address.storage.ss_family == AF_INET6
             ? absl::StrCat("ipv6:[", ip.data(), "]:", port.data())
             : absl::StrCat("ipv4:", ip.data(), ":", port.data());
}

// The other listeners and the TLS files need descriptors too.
int64_t HalfOfDescriptors() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int64_t>(limit.rlim_cur / 2);
}

}  // namespace

Server::~Server() {
  if (!site_.is_draining()) StartDrain(absl::ZeroDuration());
  loops_.clear();
}

absl::Status Server::Start(const Address& address) {
  KVERDICT_RETURN_IF_ERROR(Listen(address));
  stop_event_ = eventfd(0, EFD_CLOEXEC);
  if (stop_event_ < 0) return LastError();
  try {
    for (int i = 0; i < site_.options.threads; ++i) loops_.emplace_back(site_);
    acceptor_ = std::thread([this] { AcceptUntilDrain(); });
  } catch (const std::exception& error) {
    return absl::UnavailableError(error.what());
  }
  return absl::OkStatus();
}

absl::Status Server::Listen(const Address& address) {
  KVERDICT_RETURN_IF_ERROR(address.CheckFree());
  SocketAddress bound;
  KVERDICT_RETURN_IF_ERROR(Resolve(address, bound));
  listener_ = socket(bound.storage.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (listener_ < 0) return LastError();
  // CheckFree has found that any socket there is left over.
  if (address.is_unix()) unlink(address.path().c_str());
  SetOption(listener_, SOL_SOCKET, SO_REUSEADDR, 1);
  if (bind(listener_, bound.generic(), bound.size) != 0) return LastError();
  socket_path_ = address.path();
  if (listen(listener_, SOMAXCONN) != 0) return LastError();
  if (getsockname(listener_, bound.generic(), &bound.size) != 0) return LastError();
  const std::string described = Describe(bound);
  address_ = address.is_unix() ? address.ToString() : described.substr(described.find(':') + 1);
  return absl::OkStatus();
}

void Server::StartDrain(absl::Duration timeout) {
  SendClientsAway();
  site_.drain_deadline = Clock::now() + absl::ToChronoNanoseconds(timeout);
  if (acceptor_.joinable()) {
    eventfd_write(stop_event_, 1);
    acceptor_.join();
  }
  if (!socket_path_.empty()) unlink(socket_path_.c_str());
  if (listener_ >= 0) close(listener_);
  if (stop_event_ >= 0) close(stop_event_);
}

// A client that does not fit waits in the kernel's queue, and costs nothing there.
void Server::AcceptUntilDrain() {
  constexpr int kPauseMilliseconds = 20;
  const int64_t most = std::min(site_.options.max_connections, HalfOfDescriptors());
  auto next = loops_.begin();
  while (!site_.is_draining()) {
    std::array<pollfd, 2> events = {{{stop_event_, POLLIN, 0}, {listener_, POLLIN, 0}}};
    if (poll(events.data(), events.size(), site_.crowded ? 0 : -1) <= 0) {
      site_.crowded = false;
    } else if (site_.connections < most && Accept(*next)) {
      if (++next == loops_.end()) next = loops_.begin();
    } else {
      site_.crowded = true;
      poll(events.data(), 1, kPauseMilliseconds);
    }
  }
}

bool Server::Accept(Loop& loop) {
  SocketAddress peer;
  const int socket = accept4(listener_, peer.generic(), &peer.size, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (socket < 0) return errno == EAGAIN || errno == ECONNABORTED;
  if (peer.storage.ss_family != AF_UNIX) SetOption(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  ++site_.connections;
  loop.Adopt(socket, peer.storage.ss_family, Describe(peer));
  return true;
}

}  // namespace kverdict::server::http
