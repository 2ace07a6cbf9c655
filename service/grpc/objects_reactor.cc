#include "grpc/objects_reactor.h"

#include "engine/idle_timer.h"
#include "engine/objects_call.h"
#include "grpc/adapters.h"

namespace kverdict::server {
namespace {

// Reads a message, takes it in, reads the next; after the last it decides and writes. Only one step
// is ever under way, so a client cannot send faster than the pool takes in, and no lock is needed.
// Starting a read or a write, or finishing, hands the call over: each is a step's last act.
class ObjectsReactor final : public StreamReactor {
 public:
  ObjectsReactor(const Method& method, grpc::CallbackServerContext& context)
      : context_(context), objects_(method, context_), idle_timer_(method.engine.idle_watch()) {
    ReadUnlessFailed(objects_.Open());
  }

 private:
  void OnReadDone(bool has_message) override {
    if (!idle_timer_.Stop()) return;
    if (has_message) {
      objects_.Add(received_, [this](const absl::Status& added) {
        message_.Clear();
        ReadUnlessFailed(added);
      });
      return;
    }
    // A broken call also ends its reads. Decide looks for that; if it looks too early, the write
    // fails.
    objects_.Decide(reply_, [this](const absl::Status& decided) {
      decided.ok() ? WriteNext() : Fail(decided);
    });
  }

  void OnWriteDone(bool written) override {
    idle_timer_.Stop();
    if (written) return WriteNext();
    const absl::Status abandoned = context_.Abandoned();
    Fail(abandoned.ok() ? absl::CancelledError("the client has gone") : abandoned);
  }

  void OnDone() override { delete this; }

  void ReadUnlessFailed(const absl::Status& status) {
    if (!status.ok()) return Fail(status);
    idle_timer_.Start([this] { StartRead(&message_); },
                      [this] { Fail(objects_.call().engine().limits().IdleTimeout()); });
  }

  void WriteNext() {
    message_.Swap(&reply_.unsent.front());
    reply_.unsent.pop_front();
    idle_timer_.Start(
        [this] {
          if (!reply_.unsent.empty()) return StartWrite(&message_);
          objects_.call().Conclude(absl::OkStatus());
          StartWriteAndFinish(&message_, {}, grpc::Status::OK);
        },
        [this] { objects_.call().CancelAsIdle(); });
  }

  void Fail(const absl::Status& status) {
    reply_.unsent.clear();
    objects_.Discard();
    objects_.call().Conclude(status);
    Finish(ToGrpc(status));
  }

  GrpcContext context_;
  ObjectsCall objects_;
  grpc::ByteBuffer message_;  // The one being read or written.
  GrpcReceived received_{message_};
  StreamReply reply_;
  IdleTimer idle_timer_;  // Last, so that it stops before the others are destroyed.
};

}  // namespace

StreamReactor* StartObjectsCall(const Method& method, grpc::CallbackServerContext& context) {
  return new ObjectsReactor(method, context);
}

}  // namespace kverdict::server
