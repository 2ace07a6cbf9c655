#pragma once

#include <google/protobuf/arena.h>

#include <cstddef>
#include <optional>

namespace kverdict::server {

// Lends a call the request and response objects of this thread's last one, cleared. Their strings
// and parts keep their memory, which spares most of a small call's allocations. A thread has one
// loan of a type at a time.
template <typename Request, typename Response>
class BorrowedMessages {
 public:
  BorrowedMessages() : kept_(Kept()), messages_(kept_ ? *kept_ : kept_.emplace()) {}
  BorrowedMessages(const BorrowedMessages&) = delete;
  BorrowedMessages& operator=(const BorrowedMessages&) = delete;

  ~BorrowedMessages() {
    if (!small_ || ++messages_.uses == kMaxUses || messages_.arena.SpaceAllocated() > kMaxBytes) {
      kept_.reset();
    } else {
      messages_.request.Clear();
      messages_.response.Clear();
    }
  }

  Request& request() { return messages_.request; }
  Response& response() { return messages_.response; }

  // Says that both were only a few kilobytes on the wire. Otherwise they are freed with the loan.
  void KeepAsSmall() { small_ = true; }

 private:
  // No limit counts what a thread keeps, and each call may leave another part grown. The first
  // bounds the parts, and the second the text of strings, which lies outside the arena.
  static constexpr size_t kMaxBytes = size_t{64} << 10;
  static constexpr int kMaxUses = 64;

  struct Messages {
    google::protobuf::Arena arena;
    Request& request = *Request::default_instance().New(&arena);
    Response& response = *Response::default_instance().New(&arena);
    int uses = 0;
  };

  static std::optional<Messages>& Kept() {
    thread_local std::optional<Messages> kept;
    return kept;
  }

  std::optional<Messages>& kept_;
  Messages& messages_;
  bool small_ = false;
};

}  // namespace kverdict::server
