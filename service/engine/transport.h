// All that the engine asks of a transport.
#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/status.h"

namespace kverdict::server {

// One call, as its transport knows it. The engine may use it from any thread.
class CallContext {
 public:
  virtual ~CallContext() = default;

  // CANCELLED or DEADLINE_EXCEEDED once nobody waits for the call any more; else OK.
  virtual absl::Status Abandoned() const = 0;

  // Breaks the call off without a status.
  virtual void Cancel() = 0;

  // The rest is used only for the decision log. Each getter is empty if there is none.
  virtual std::string Header(const char* lower_case_name) const = 0;
  virtual std::string Peer() const = 0;
  // The first alternative name of the caller's certificate, else its common name.
  virtual std::string ClientName() const = 0;
  // Sends a value to the caller, with the answer or after it.
  virtual void ReturnHeader(const char* lower_case_name, const std::string& value) = 0;
};

// A message that has arrived and is not yet parsed. So it is measured first, a large one is parsed
// on the pool, and a malformed one gets a status of its own.
class Received {
 public:
  virtual ~Received() = default;

  virtual int64_t size() const = 0;

  // From above, the memory that it would take as `type`.
  virtual int64_t EstimateParsedSize(const google::protobuf::Descriptor& type) = 0;

  // INVALID_ARGUMENT if it is not a message of this type. It may be asked twice.
  virtual absl::Status ParseInto(google::protobuf::Message& message) = 0;
};

// Takes the messages of an answer, and keeps them until the transport sends them.
class Reply {
 public:
  virtual ~Reply() = default;

  // `wire_bytes` is what message.ByteSizeLong() has just returned.
  virtual void Add(const google::protobuf::Message& message, size_t wire_bytes) = 0;

  // The bytes kept.
  virtual int64_t size() const = 0;
};

}  // namespace kverdict::server
