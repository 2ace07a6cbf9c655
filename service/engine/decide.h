#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <functional>
#include <memory>

#include "absl/status/status.h"
#include "decisions/descriptor.h"
#include "kverdict/v1/service.pb.h"

// The library with a clock, for the server and the command line alike. Each function writes the
// present into a `now` that is unset, so it takes its request mutably.
namespace kverdict::service {

const google::protobuf::ServiceDescriptor& DecisionRpcs();
std::unique_ptr<google::protobuf::Message> NewMessage(const google::protobuf::Descriptor& type);

// The decision whose typed RPC takes requests of that type. Null if there is none.
const decisions::Descriptor* DecisionTaking(const google::protobuf::Descriptor& request);

// The request and the response of any one RPC.
absl::Status DecideAny(google::protobuf::Message& request, google::protobuf::Message& response);

absl::Status Decide(const decisions::TypedCore& core, google::protobuf::Message& request,
                    google::protobuf::Message& response);

// A bad item is a result with an error. The call fails only as CANCELLED, when `cancelled`, which
// is asked before each item and within a long one, says so.
absl::Status Decide(v1::BatchDecideRequest& request, v1::BatchDecideResponse& response,
                    const std::function<bool()>& cancelled = nullptr);

// For a dump that is decided through an ObjectSet.
void FillNow(v1::DecideObjectsRequest& options);

}  // namespace kverdict::service
