#include "http/explain/exchange.h"

#include <utility>

#include "engine/call.h"
#include "http/call_parts.h"
#include "http/explain/explanation.h"
#include "input/buffer.h"
#include "values/errors.h"

namespace kverdict::server::http {
namespace {

// A body counts with its copy from the start. Else many could fill the budget as they arrive, and
// then none could be read.
constexpr int64_t kMemoryPerBodyByte = 2;

int64_t MemoryFor(int64_t body_bytes) {
  return body_bytes <= kSmallCallBytes ? body_bytes : body_bytes * kMemoryPerBodyByte;
}

class ExplainExchange final : public Exchange {
 public:
  ExplainExchange(const Method& method, Request& request, Response& response)
      : request_(request),
        response_(response),
        context_(request, response),
        call_(method, context_) {}

  absl::Status Open(std::optional<int64_t> announced_bytes) override {
    KVERDICT_RETURN_IF_ERROR(ApplyCallHeaders(request_, response_));
    KVERDICT_RETURN_IF_ERROR(ParseQuery(request_.query(), query_));
    const int64_t bytes = announced_bytes.value_or(0);
    KVERDICT_RETURN_IF_ERROR(call_.engine().limits().CheckDumpBytes(bytes));
    return call_.engine().limits().CheckRoomFor(MemoryFor(bytes));
  }

  absl::Status Take(absl::string_view part) override {
    const auto bytes = static_cast<int64_t>(body_.view().size() + part.size());
    KVERDICT_RETURN_IF_ERROR(call_.engine().limits().CheckDumpBytes(bytes));
    if (bytes > kSmallCallBytes) KVERDICT_RETURN_IF_ERROR(call_.admission().Hold(MemoryFor(bytes)));
    body_.Append(part);
    return absl::OkStatus();
  }

  absl::Status AwaitBody() override { return AdmitToWait(call_.admission()); }

  std::optional<absl::Status> AnswerHere() override {
    const bool is_light = !call_.admission().is_large() && IsLight(query_, body_.view());
    const auto bytes = static_cast<int64_t>(body_.view().size());
    explanation_ = std::make_unique<Explanation>(call_, query_, std::move(body_));
    absl::Status admitted = call_.admission().Hold(MemoryFor(bytes));
    if (admitted.ok() && !is_light) admitted = call_.admission().BecomeLarge();
    if (!admitted.ok()) return admitted;
    if (call_.admission().is_large()) return std::nullopt;
    const absl::StatusOr<Attempt> attempt = Answer();
    if (attempt.ok() && *attempt == Attempt::kNeedsPool) return std::nullopt;
    return attempt.status();
  }

  void AnswerElsewhere(Done done) override {
    call_.engine().pool().Submit([this, done = std::move(done)] { done(Answer().status()); });
  }

  void Conclude(const absl::Status& status) override { call_.Conclude(status); }

 private:
  // Frees the objects on the thread that made them, since that takes time too.
  absl::StatusOr<Attempt> Answer() {
    absl::StatusOr<Attempt> attempt = explanation_->Answer(response_.body);
    if (attempt.ok() && *attempt == Attempt::kNeedsPool) return attempt;
    explanation_.reset();
    if (!attempt.ok()) {
      call_.admission().ReturnBytes();  // The next in the pool's queue may need them.
      return attempt;
    }
    response_.content_type = query_.format->media_type;
    // A client that reads slowly makes us keep the answer.
    KVERDICT_RETURN_IF_ERROR(call_.admission().Hold(static_cast<int64_t>(response_.body.size())));
    return attempt;
  }

  Request& request_;
  Response& response_;
  HttpContext context_;
  Call call_;
  Query query_;
  cli::Buffer body_;
  std::unique_ptr<Explanation> explanation_;
};

}  // namespace

std::unique_ptr<Exchange> StartExplainCall(const Method& method, Request& request,
                                           Response& response) {
  // The content tells JSON from YAML, as it does in a file.
  const absl::string_view header = request.Header("Content-Type");
  for (const char* type :
       {"application/json", "application/yaml", "application/x-yaml", "text/yaml"}) {
    if (HasType(header, type)) return std::make_unique<ExplainExchange>(method, request, response);
  }
  RefuseType(header, "application/json, application/yaml", response);
  return nullptr;
}

}  // namespace kverdict::server::http
