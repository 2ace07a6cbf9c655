#pragma once

#include <grpcpp/support/byte_buffer.h>

#include <cstdint>
#include <deque>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "kverdict/objects.h"
#include "kverdict/v1/service.pb.h"
#include "server/answer_meter.h"
#include "server/call.h"

namespace kverdict::server {

// The objects of one DecideObjects call: messages in, messages out, and the memory between them
// counted against the limits.
class Dump {
 public:
  explicit Dump(Call& call) : call_(call) {}

  // Counts a message that has arrived. Afterwards the call may be large.
  absl::Status Admit(const grpc::ByteBuffer& message);

  // Takes in a message that was admitted.
  absl::Status Add(const grpc::ByteBuffer& message);

  // Decides, records the decisions, and gives the messages of the answer: at least one.
  absl::StatusOr<Attempt> Decide(std::deque<grpc::ByteBuffer>& answer);

  // Frees the objects. Nothing else may be called afterwards.
  void Clear();

 private:
  absl::Status TakeOptions(v1::DecideObjectsRequest& request);
  absl::StatusOr<Attempt> DecideWithinLimits(v1::DecideObjectsResponse& response);
  int64_t BytesHeld() const;

  Call& call_;
  v1::DecideObjectsRequest options_;
  ObjectSet objects_;
  int64_t options_bytes_ = 0;
  int64_t messages_ = 0;
  int64_t documents_ = 0;
  std::optional<int64_t> stated_documents_;
  int64_t text_bytes_ = 0;
};

}  // namespace kverdict::server
