// A decision's core behind its RPC and its item of a batch, for callers that know no message's
// type.
#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "google/protobuf/message.h"
#include "kverdict/v1/service.pb.h"
#include "values/time.h"

namespace kverdict::decisions {

// The caller's clock, which is asked only for a request without a time.
using Now = absl::FunctionRef<absl::Time()>;

// Writes `now` into a request that has none. An invalid one is left for the decision to refuse.
template <typename Request>
void FillNow(Now now, Request& request) {
  if (IsValid(request.now()) && !ToTime(request.now())) SetTimestamp(now(), *request.mutable_now());
}

// Safe from any thread.
class TypedCore {
 public:
  using Message = google::protobuf::Message;

  TypedCore() = default;
  TypedCore(const TypedCore&) = delete;
  TypedCore& operator=(const TypedCore&) = delete;
  virtual ~TypedCore() = default;

  virtual const Message& empty_request() const = 0;
  virtual const Message& empty_answer() const = 0;

  // The messages must be of the types of those two.
  virtual absl::Status Decide(Now now, Message& request, Message& answer) const = 0;

  virtual v1::DecisionRequest::RequestCase item_case() const = 0;
  virtual absl::Status DecideItem(Now now, v1::DecisionRequest& item,
                                  v1::DecisionResult& result) const = 0;
};

template <typename Request, typename Answer>
class TypedCoreOf final : public TypedCore {
 public:
  using Core = absl::Status (*)(const Request&, Answer&);
  using RequestIn = Request* (v1::DecisionRequest::*)();
  using AnswerIn = Answer* (v1::DecisionResult::*)();

  TypedCoreOf(Core core, RequestIn request_in, AnswerIn answer_in)
      : core_(core), request_in_(request_in), answer_in_(answer_in) {
    v1::DecisionRequest item;
    (item.*request_in)();
    item_case_ = item.request_case();
  }

  const Message& empty_request() const override { return Request::default_instance(); }
  const Message& empty_answer() const override { return Answer::default_instance(); }

  absl::Status Decide(Now now, Message& request, Message& answer) const override {
    FillNow(now, static_cast<Request&>(request));
    return core_(static_cast<Request&>(request), static_cast<Answer&>(answer));
  }

  v1::DecisionRequest::RequestCase item_case() const override { return item_case_; }
  absl::Status DecideItem(Now now, v1::DecisionRequest& item,
                          v1::DecisionResult& result) const override {
    return Decide(now, *(item.*request_in_)(), *(result.*answer_in_)());
  }

 private:
  Core core_;
  RequestIn request_in_;
  AnswerIn answer_in_;
  v1::DecisionRequest::RequestCase item_case_;
};

// For `Traits::typed`. It lives as long as the program.
template <typename Request, typename Answer>
const TypedCore* Typed(absl::Status (*core)(const Request&, Answer&),
                       Request* (v1::DecisionRequest::*request_in)(),
                       Answer* (v1::DecisionResult::*answer_in)()) {
  return new TypedCoreOf<Request, Answer>(core, request_in, answer_in);
}

}  // namespace kverdict::decisions
