#include "http/wire/loop.h"

#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <boost/asio/basic_stream_socket.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <list>
#include <thread>
#include <tuple>
#include <utility>

#include "http/wire/patience.h"
#include "http/wire/session.h"

namespace kverdict::server::http {
namespace {

namespace asio = boost::asio;
using Error = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::generic::stream_protocol, Executor>;
using Stage = Session::Stage;

constexpr std::chrono::milliseconds kSweepInterval(100);

}  // namespace

// Only the loop's thread uses it, except to post.
struct Loop::State {
  explicit State(Site& shared) : site(shared) {}

  void SweepSoon();

  Site& site;
  asio::io_context io{/*concurrency_hint=*/1};
  asio::executor_work_guard<Executor> awaits_connections{io.get_executor()};
  std::list<Connection> connections;
  asio::steady_timer sweep_timer{io};
  bool is_sweep_due = false;
  std::thread thread;
};

// Moves bytes between a socket and a session. It has one read, write or handshake under way at a
// time, and removes itself once it has closed and neither that nor a worker is left to report.
class Loop::Connection {
 public:
  explicit Connection(State& loop)
      : loop_(loop),
        socket_(loop.io.get_executor()),
        session_(loop.site.routes, metrics()),
        patience_(loop.site) {
    if (metrics() != nullptr) metrics()->connections.Increment();
  }

  ~Connection() {
    if (metrics() != nullptr) metrics()->connections.Decrement();
    --loop_.site.connections;
  }

  void Start(std::list<Connection>::iterator place, int descriptor, int family, std::string peer) {
    place_ = place;
    session_.peer().address = std::move(peer);
    Error error;
    std::ignore = socket_.assign(asio::generic::stream_protocol(family, 0), descriptor, error);
    if (error) {
      close(descriptor);
      return Close();
    }
    if (loop_.site.options.tls == nullptr) return Proceed();
    asio::ssl::context context(loop_.site.options.tls->NewReference());
    tls_ = std::make_unique<asio::ssl::stream<Socket&>>(socket_, context);
    is_moving_bytes_ = true;
    tls_->async_handshake(asio::ssl::stream_base::server, [this](const Error& failure) {
      is_moving_bytes_ = false;
      // Lingering lets the alert arrive, which says what was wrong.
      if (failure || !interruption_.ok()) return Linger();
      session_.peer().certificate_name = ClientNameOf(*tls_->native_handle());
      Proceed();
    });
  }

  // May remove the connection.
  void Sweep(Clock::time_point now) {
    if (!socket_.is_open()) return;
    absl::Status reason = patience_.Check(session_, now);
    const Stage stage = session_.stage();
    if (stage == Stage::kDeciding && reason.ok() && HasHungUp()) {
      reason = absl::CancelledError("the client has gone");
    }
    if (!reason.ok()) interruption_ = reason;
    if (stage == Stage::kDeciding && !interruption_.ok()) {
      session_.Interrupt(std::exchange(interruption_, {}));
      return Proceed();
    }
    if (patience_.IsSpent(now)) return Close();
    if (interruption_.ok()) return;
    if (stage != Stage::kHead && stage != Stage::kBody) return Close();
    // The read reports back. TLS may start another first, which the next sweep then cancels.
    Error ignored;
    std::ignore = socket_.cancel(ignored);
  }

 private:
  const HttpMetrics* metrics() const {
    const Metrics* all = loop_.site.options.metrics;
    return all != nullptr ? &all->http : nullptr;
  }

  // Each step from here on may remove the connection, so it is its caller's last.
  void Proceed() {
    patience_.NoteProgress(session_);
    switch (session_.stage()) {
      case Stage::kIdle:
      case Stage::kHead:
      case Stage::kBody:
        return Read();
      case Stage::kDeciding:
        return Decide();
      case Stage::kWriting:
        return Write();
      case Stage::kOver:
        return SayGoodbye();
    }
  }

  void Read() {
    const absl::Span<char> room = session_.room();
    const auto done = [this](const Error& error, size_t bytes) {
      is_moving_bytes_ = false;
      if (!socket_.is_open() || (error && interruption_.ok())) return Close();
      if (interruption_.ok()) {
        session_.set_closing(patience_.WantsClose());
        session_.Received(bytes);
      } else {
        session_.Interrupt(std::exchange(interruption_, {}));
      }
      Proceed();
    };
    is_moving_bytes_ = true;
    const asio::mutable_buffer buffer(room.data(), room.size());
    tls_ != nullptr ? tls_->async_read_some(buffer, done) : socket_.async_read_some(buffer, done);
  }

  void Write() {
    const auto done = [this](const Error& error, size_t bytes) {
      is_moving_bytes_ = false;
      if (!socket_.is_open() || error) return Close();
      session_.set_closing(patience_.WantsClose());
      session_.Sent(bytes);
      Proceed();
    };
    is_moving_bytes_ = true;
    const asio::const_buffer buffer(session_.unsent().data(), session_.unsent().size());
    tls_ != nullptr ? tls_->async_write_some(buffer, done) : socket_.async_write_some(buffer, done);
  }

  void Decide() {
    is_with_worker_ = true;
    session_.AnswerElsewhere([this](const absl::Status& status) {
      asio::post(loop_.io, [this, status] {
        is_with_worker_ = false;
        const bool was_awaited = session_.stage() == Stage::kDeciding;
        session_.set_closing(patience_.WantsClose());
        session_.Answered(status);
        if (!socket_.is_open()) return Close();
        if (was_awaited) Proceed();
      });
    });
  }

  void SayGoodbye() {
    if (tls_ == nullptr) return Linger();
    is_moving_bytes_ = true;
    tls_->async_shutdown([this](const Error& /*error*/) {
      is_moving_bytes_ = false;
      Linger();
    });
  }

  // Drops what the client sends until it closes, or a sweep does.
  void Linger() {
    if (!socket_.is_open()) return Close();
    shutdown(socket_.native_handle(), SHUT_WR);
    is_moving_bytes_ = true;
    const absl::Span<char> room = session_.room();
    socket_.async_read_some(asio::mutable_buffer(room.data(), room.size()),
                            [this](const Error& error, size_t /*bytes*/) {
                              is_moving_bytes_ = false;
                              error ? Close() : Linger();
                            });
  }

  void Close() {
    Error ignored;
    std::ignore = socket_.close(ignored);
    if (is_moving_bytes_ || is_with_worker_) return;
    State& loop = loop_;
    loop.connections.erase(place_);
    if (loop.connections.empty()) loop.sweep_timer.cancel();
  }

  // While a call is decided nothing reads, so nothing else would notice.
  bool HasHungUp() {
    pollfd socket = {.fd = socket_.native_handle(), .events = POLLRDHUP, .revents = 0};
    return poll(&socket, 1, 0) > 0;
  }

  State& loop_;
  std::list<Connection>::iterator place_;
  Socket socket_;
  std::unique_ptr<asio::ssl::stream<Socket&>> tls_;
  Session session_;
  Patience patience_;
  absl::Status interruption_;  // For the session, once the read under way has ended.
  bool is_moving_bytes_ = false;
  bool is_with_worker_ = false;
};

// The timer also keeps the thread running while a connection waits for nothing but a worker.
void Loop::State::SweepSoon() {
  if (connections.empty() || std::exchange(is_sweep_due, true)) return;
  sweep_timer.expires_after(kSweepInterval);
  sweep_timer.async_wait([this](const Error& /*cancelled*/) {
    is_sweep_due = false;
    const Clock::time_point now = Clock::now();
    for (auto next = connections.begin(); next != connections.end();) (next++)->Sweep(now);
    SweepSoon();
  });
}

Loop::Loop(Site& site) : state_(std::make_unique<State>(site)) {
  state_->thread = std::thread([this] {
    pthread_setname_np(pthread_self(), "kverdict-http");
    state_->io.run();
  });
}

Loop::~Loop() {
  state_->awaits_connections.reset();
  state_->thread.join();
}

void Loop::Adopt(int descriptor, int family, std::string peer) {
  asio::post(state_->io, [this, descriptor, family, peer = std::move(peer)] {
    State& state = *state_;
    const auto place = state.connections.emplace(state.connections.end(), state);
    state.SweepSoon();
    place->Start(place, descriptor, family, peer);
  });
}

}  // namespace kverdict::server::http
