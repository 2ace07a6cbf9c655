#include "http/connect_exchange.h"

#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "codec/json.h"
#include "engine/messages/parsed_size.h"
#include "engine/unary_call.h"
#include "http/call_parts.h"
#include "values/errors.h"

namespace kverdict::server::http {
namespace {

constexpr absl::string_view kProtoType = "application/proto";

struct Body final : Received {
  explicit Body(bool json) : is_json(json) {}

  int64_t size() const override { return static_cast<int64_t>(bytes.size()); }

  int64_t EstimateParsedSize(const google::protobuf::Descriptor& type) override {
    return is_json ? size() + EstimateParsedJsonSize(bytes)
                   : server::EstimateParsedSize(bytes, type);
  }

  absl::Status ParseInto(google::protobuf::Message& message) override {
    if (is_json) return codec::ParseJson(bytes, message);
    if (message.ParseFromString(bytes)) return absl::OkStatus();
    return InvalidField("request",
                        absl::StrCat("not a ", std::string(message.GetTypeName()),
                                     "; the bytes are malformed, or a string is not UTF-8"));
  }

  const bool is_json;
  std::string bytes;
};

class BodyReply final : public Reply {
 public:
  BodyReply(bool is_json, Response& response) : is_json_(is_json), response_(response) {}

  void Add(const google::protobuf::Message& message, size_t wire_bytes) override {
    response_.content_type = is_json_ ? kJsonType : kProtoType;
    std::string& body = response_.body;
    if (is_json_) return codec::AppendJson(message, body);
    body.resize(wire_bytes);
    std::ignore = message.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(body.data()));
  }

  int64_t size() const override { return static_cast<int64_t>(response_.body.size()); }

 private:
  const bool is_json_;
  Response& response_;
};

class ConnectExchange final : public Exchange {
 public:
  ConnectExchange(const Method& method, bool is_json, Request& request, Response& response)
      : request_(request),
        response_(response),
        context_(request, response),
        body_(is_json),
        reply_(is_json, response),
        unary_(method, context_, body_, reply_) {}

  absl::Status Open(std::optional<int64_t> announced_bytes) override {
    KVERDICT_RETURN_IF_ERROR(ApplyCallHeaders(request_, response_));
    const int64_t bytes = announced_bytes.value_or(0);
    KVERDICT_RETURN_IF_ERROR(call().engine().limits().CheckMessageBytes(bytes));
    announced_bytes_ = bytes;
    return call().engine().limits().CheckRoomFor(bytes);
  }

  absl::Status Take(absl::string_view part) override {
    const int64_t bytes = body_.size() + static_cast<int64_t>(part.size());
    KVERDICT_RETURN_IF_ERROR(call().engine().limits().CheckMessageBytes(bytes));
    if (bytes > kSmallCallBytes) KVERDICT_RETURN_IF_ERROR(call().admission().Hold(bytes));
    if (announced_bytes_ <= kSmallCallBytes || call().admission().is_large()) {
      body_.bytes.reserve(static_cast<size_t>(announced_bytes_));
    }
    body_.bytes.append(part.data(), part.size());
    return absl::OkStatus();
  }

  absl::Status AwaitBody() override { return AdmitToWait(call().admission()); }
  std::optional<absl::Status> AnswerHere() override { return unary_.AnswerHere(); }
  void AnswerElsewhere(Done done) override { unary_.AnswerOnPool(std::move(done)); }
  void Conclude(const absl::Status& status) override { call().Conclude(status); }

 private:
  Call& call() { return unary_.call(); }

  Request& request_;
  Response& response_;
  HttpContext context_;
  Body body_;
  BodyReply reply_;
  UnaryCall unary_;
  int64_t announced_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Exchange> StartConnectCall(const Method& method, Request& request,
                                           Response& response) {
  const absl::string_view type = request.Header("Content-Type");
  const bool is_proto = type == kProtoType;
  const bool is_json = !is_proto && HasType(type, kJsonType);
  if (is_proto || is_json || HasType(type, kProtoType)) {
    return std::make_unique<ConnectExchange>(method, is_json, request, response);
  }
  RefuseType(type, "application/json, application/proto", response);
  return nullptr;
}

}  // namespace kverdict::server::http
