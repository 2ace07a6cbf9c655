#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "engine/call.h"
#include "engine/transport.h"
#include "kverdict/objects.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::server {

// A DecideObjects call: messages in, messages out, and the objects between them counted against the
// limits. A transport calls Open, Add for each message, Decide, and call().Conclude, one at a time.
// After an error it calls Discard instead of the next step.
class ObjectsCall {
 public:
  // Runs at once while the call is small, and else on a worker. It may destroy the call.
  using Done = std::function<void(const absl::Status&)>;

  ObjectsCall(const Method& method, CallContext& context) : call_(method, context) {}

  absl::Status Open() { return call_.admission().OpenStream(); }

  // Takes in a message, which must live until `done`.
  void Add(Received& message, Done done);

  // Decides, records the decisions, adds at least one message to `reply`, and frees the objects.
  void Decide(Reply& reply, Done done);

  // Frees the objects at once, so that of many dumps that together pass the limit some get through.
  void Discard();

  Call& call() { return call_; }

 private:
  using Step = std::function<absl::StatusOr<Attempt>()>;

  void Run(Step step, Done done);
  absl::Status Admit(const Received& message);
  absl::Status TakeIn(Received& message);
  absl::Status TakeOptions(v1::DecideObjectsRequest& request);
  absl::StatusOr<Attempt> Answer(Reply& reply);
  absl::StatusOr<Attempt> DecideWithinLimits(v1::DecideObjectsResponse& response);
  void FreeObjects();
  int64_t BytesHeld() const;

  Call call_;
  v1::DecideObjectsRequest options_;
  ObjectSet objects_;
  int64_t options_bytes_ = 0;
  int64_t messages_ = 0;
  int64_t documents_ = 0;
  std::optional<int64_t> stated_documents_;
  int64_t text_bytes_ = 0;
};

}  // namespace kverdict::server
