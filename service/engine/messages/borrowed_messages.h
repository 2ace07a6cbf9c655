#pragma once

#include <google/protobuf/arena.h>

#include <array>
#include <cstddef>
#include <optional>

#include "decisions/descriptor.h"

namespace kverdict::server {

// Lends a call the request and response objects of this thread's last one, cleared. Their strings
// and parts keep their memory, which spares most of a small call's allocations. A thread has one
// loan for a decision at a time.
class BorrowedMessages {
 public:
  // `decision` must be a typed one.
  explicit BorrowedMessages(const decisions::Traits& decision)
      : kept_(Kept(decision.decision)),
        messages_(kept_ ? *kept_ : kept_.emplace(*decision.typed)) {}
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

  google::protobuf::Message& request() { return messages_.request; }
  google::protobuf::Message& response() { return messages_.response; }

  // Says that both were only a few kilobytes on the wire. Otherwise they are freed with the loan.
  void KeepAsSmall() { small_ = true; }

 private:
  // No limit counts what a thread keeps, and each call may leave another part grown. The first
  // bounds the parts, and the second the text of strings, which lies outside the arena.
  static constexpr size_t kMaxBytes = size_t{64} << 10;
  static constexpr int kMaxUses = 64;

  struct Messages {
    explicit Messages(const decisions::TypedCore& core)
        : request(*core.empty_request().New(&arena)), response(*core.empty_answer().New(&arena)) {}

    google::protobuf::Arena arena;
    google::protobuf::Message& request;
    google::protobuf::Message& response;
    int uses = 0;
  };

  static std::optional<Messages>& Kept(v1::Decision decision) {
    thread_local std::array<std::optional<Messages>, v1::Decision_ARRAYSIZE> kept;
    return kept[decision];
  }

  std::optional<Messages>& kept_;
  Messages& messages_;
  bool small_ = false;
};

}  // namespace kverdict::server
