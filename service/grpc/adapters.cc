#include "grpc/adapters.h"

#include <grpc/grpc_security_constants.h>

#include <chrono>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "engine/messages/parsed_size.h"
#include "engine/status_details.h"

namespace kverdict::server {
namespace {

grpc::ByteBuffer Serialize(const google::protobuf::Message& message, size_t wire_bytes) {
  const grpc::Slice slice(wire_bytes);
  std::ignore = message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

}  // namespace

absl::Status GrpcContext::Abandoned() const {
  // A client cancels at its deadline, which is a little before ours: the time left is rounded up
  // and spends time in transit.
  constexpr std::chrono::milliseconds kDeadlineSkew(100);
  const bool cancelled = context_.IsCancelled();
  const auto now = std::chrono::system_clock::now();
  if ((cancelled ? now + kDeadlineSkew : now) >= context_.deadline()) {
    return absl::DeadlineExceededError("the deadline has passed");
  }
  return cancelled ? absl::CancelledError("the call was cancelled") : absl::OkStatus();
}

std::string GrpcContext::Header(const char* lower_case_name) const {
  const auto found = context_.client_metadata().find(lower_case_name);
  if (found == context_.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

std::string GrpcContext::Peer() const {
  return absl::StrReplaceAll(context_.peer(), {{"%5B", "["}, {"%5D", "]"}});
}

std::string GrpcContext::ClientName() const {
  const auto auth = context_.auth_context();
  if (auth == nullptr) return "";
  for (const char* property : {GRPC_X509_SAN_PROPERTY_NAME, GRPC_X509_CN_PROPERTY_NAME}) {
    const std::vector<grpc::string_ref> names = auth->FindPropertyValues(property);
    if (!names.empty()) return {names.front().data(), names.front().size()};
  }
  return "";
}

void GrpcContext::ReturnHeader(const char* lower_case_name, const std::string& value) {
  context_.AddTrailingMetadata(lower_case_name, value);
}

bool GrpcReceived::Join() {
  return joined_.size() > 0 || (buffer_.Valid() && (buffer_.TrySingleSlice(&joined_).ok() ||
                                                    buffer_.DumpToSingleSlice(&joined_).ok()));
}

int64_t GrpcReceived::EstimateParsedSize(const google::protobuf::Descriptor& type) {
  if (!Join()) return 0;
  return server::EstimateParsedSize(
      {reinterpret_cast<const char*>(joined_.begin()), joined_.size()}, type);
}

absl::Status GrpcReceived::ParseInto(google::protobuf::Message& message) {
  if (!Join()) return absl::InvalidArgumentError("request: the call carries no message");
  const bool parsed = message.ParseFromArray(joined_.begin(), static_cast<int>(joined_.size()));
  joined_ = grpc::Slice();
  if (parsed) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("request: not a ", std::string(message.GetTypeName()),
                   "; the bytes are malformed, or a string is not UTF-8"));
}

void UnaryReply::Add(const google::protobuf::Message& message, size_t wire_bytes) {
  Serialize(message, wire_bytes).Swap(&buffer_);
}

void StreamReply::Add(const google::protobuf::Message& message, size_t wire_bytes) {
  Serialize(message, wire_bytes).Swap(&unsent.emplace_back());
}

int64_t StreamReply::size() const {
  int64_t bytes = 0;
  for (const grpc::ByteBuffer& part : unsent) bytes += static_cast<int64_t>(part.Length());
  return bytes;
}

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message()),
          service::StatusDetails(status)};
}

}  // namespace kverdict::server
