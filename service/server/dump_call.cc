#include "server/dump_call.h"

#include <cstdint>
#include <deque>
#include <utility>

#include "server/dump.h"
#include "server/idle_timer.h"

namespace kverdict::server {
namespace {

// Reads a message, takes it in, reads the next; after the last it decides and writes. Only one step
// is ever under way, so a client cannot send faster than the pool takes in, and no lock is needed.
// Starting a read or a write, or finishing, hands the call over: each is a step's last act.
class DumpCall final : public StreamReactor {
 public:
  DumpCall(const Method& method, grpc::CallbackServerContext& context)
      : call_(method, context), dump_(call_), idle_timer_(method.resources.idle_watch) {
    ReadUnlessFailed(call_.admission().OpenStream());
  }

 private:
  using Step = void (DumpCall::*)();

  void OnReadDone(bool has_message) override {
    if (!idle_timer_.Stop()) return;
    // A broken call also ends its reads. Run and Decide look for that; if they look too early, the
    // write fails.
    if (!has_message) return Run(&DumpCall::Decide);
    if (const absl::Status admitted = dump_.Admit(message_); !admitted.ok()) return Fail(admitted);
    Run(&DumpCall::TakeIn);
  }

  void OnWriteDone(bool written) override {
    idle_timer_.Stop();
    if (written) return WriteNext();
    const absl::Status abandoned = call_.Abandoned();
    Fail(abandoned.ok() ? absl::CancelledError("the client has gone") : abandoned);
  }

  void OnDone() override { delete this; }

  void Run(Step step) {
    const auto unless_abandoned = [this, step] {
      const absl::Status abandoned = call_.Abandoned();
      abandoned.ok() ? (this->*step)() : Fail(abandoned);
    };
    if (call_.admission().is_large() && call_.Abandoned().ok()) {
      call_.resources().pool.Submit(unless_abandoned);
    } else {
      unless_abandoned();
    }
  }

  void TakeIn() {
    const absl::Status added = dump_.Add(message_);
    message_.Clear();
    ReadUnlessFailed(added);
  }

  void ReadUnlessFailed(const absl::Status& status) {
    if (!status.ok()) return Fail(status);
    idle_timer_.Start([this] { StartRead(&message_); },
                      [this] { Fail(call_.resources().limits.IdleTimeout()); });
  }

  void Decide() {
    const absl::StatusOr<Attempt> attempt = dump_.Decide(answer_);
    if (!attempt.ok()) return Fail(attempt.status());
    if (*attempt == Attempt::kNeedsPool) return Run(&DumpCall::Decide);
    dump_.Clear();
    int64_t bytes = 0;
    for (const grpc::ByteBuffer& part : answer_) bytes += static_cast<int64_t>(part.Length());
    if (const absl::Status held = call_.admission().Hold(bytes); !held.ok()) return Fail(held);
    WriteNext();
  }

  void WriteNext() {
    message_.Swap(&answer_.front());
    answer_.pop_front();
    idle_timer_.Start(
        [this] {
          if (!answer_.empty()) return StartWrite(&message_);
          StartWriteAndFinish(&message_, {}, call_.Conclude(absl::OkStatus()));
        },
        [this] { call_.CancelAsIdle(); });
  }

  // Frees the dump at once, so that of many that together pass the limit some get through.
  void Fail(const absl::Status& status) {
    dump_.Clear();
    answer_.clear();
    call_.admission().ReturnBytes();
    Finish(call_.Conclude(status));
  }

  Call call_;
  Dump dump_;
  grpc::ByteBuffer message_;  // The one being read or written.
  std::deque<grpc::ByteBuffer> answer_;
  IdleTimer idle_timer_;  // Last, so that it stops before the others are destroyed.
};

}  // namespace

StreamReactor* StartDumpCall(const Method& method, grpc::CallbackServerContext& context) {
  return new DumpCall(method, context);
}

}  // namespace kverdict::server
