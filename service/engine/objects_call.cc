#include "engine/objects_call.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/scratch_arena.h"
#include "engine/answer_meter.h"
#include "engine/decide.h"
#include "engine/messages/parsed_size.h"
#include "kverdict/error.h"
#include "objects/document_count.h"
#include "values/errors.h"
#include "values/sizing/totals.h"
#include "values/time.h"

namespace kverdict::server {
namespace {

// Results are packed into messages of about this size, well within the 4 MiB that a client takes.
constexpr size_t kPartBytes = size_t{1} << 20;
// What a message needs besides its one result: the evaluation time, tags and lengths.
constexpr int64_t kEnvelopeBytes = 32;

// A document may take this much while it is parsed, and not be counted. One of the given length
// cannot take more, so it is spared the estimate.
constexpr int64_t kUncountedPeakBytes = int64_t{12} << 20;
constexpr size_t kShortDocumentBytes = size_t{28} << 10;

// The first field that only a call's first message may set, or null.
const char* FirstOption(const v1::DecideObjectsRequest& request) {
  if (ToTime(request.now())) return "now";
  if (request.nodes_complete()) return "nodes_complete";
  if (!request.decisions().empty()) return "decisions";
  if (!request.namespaces().empty()) return "namespaces";
  if (!request.names().empty()) return "names";
  if (request.all_subjects()) return "all_subjects";
  if (request.has_stuck_after()) return "stuck_after";
  if (request.has_deletion_stuck_after()) return "deletion_stuck_after";
  if (request.describe_input()) return "describe_input";
  if (!request.reduced_for().empty()) return "reduced_for";
  return nullptr;
}

// A result cannot be split, and sent whole it would make the client fail all the others.
void FailOversizedResults(const Limits& limits, v1::DecideObjectsResponse& response) {
  bool any_failed = false;
  for (v1::DecisionResult& result : *response.mutable_results()) {
    const absl::Status fits =
        limits.CheckResultBytes(static_cast<int64_t>(result.ByteSizeLong()) + kEnvelopeBytes);
    if (fits.ok()) continue;
    *result.mutable_error() = ToError(fits);
    result.clear_versions();
    any_failed = true;
  }
  if (any_failed) SumUpTotals(response);
}

// Empties `whole` into messages that keep its order.
void Split(v1::DecideObjectsResponse& whole, Reply& reply) {
  if (const size_t size = whole.ByteSizeLong(); size <= kPartBytes) return reply.Add(whole, size);
  // On the same arena, a swap moves pointers.
  v1::DecideObjectsResponse& part = *whole.New(whole.GetArena());
  size_t part_bytes = 0;
  const auto flush = [&] {
    *part.mutable_evaluate_time() = whole.evaluate_time();
    reply.Add(part, part.ByteSizeLong());
    part.Clear();
    part_bytes = 0;
  };
  const auto make_room_for = [&](const google::protobuf::Message& entry) {
    const size_t bytes = entry.ByteSizeLong();
    if (part_bytes > 0 && part_bytes + bytes > kPartBytes) flush();
    part_bytes += bytes;
  };
  for (v1::DecisionResult& result : *whole.mutable_results()) {
    make_room_for(result);
    part.add_results()->Swap(&result);
  }
  for (v1::Finding& warning : *whole.mutable_warnings()) {
    make_room_for(warning);
    part.add_warnings()->Swap(&warning);
  }
  for (v1::NamespaceTotals& totals : *whole.mutable_namespace_totals()) {
    make_room_for(totals);
    part.add_namespace_totals()->Swap(&totals);
  }
  if (whole.has_totals()) {
    make_room_for(whole.totals());
    part.mutable_totals()->Swap(whole.mutable_totals());
  }
  if (whole.has_input_description()) {
    make_room_for(whole.input_description());
    part.mutable_input_description()->Swap(whole.mutable_input_description());
  }
  part.set_needs_more_fields(whole.needs_more_fields());
  flush();
}

}  // namespace

void ObjectsCall::Add(Received& message, Done done) {
  if (const absl::Status admitted = Admit(message); !admitted.ok()) return done(admitted);
  const auto take_in = [this, &message]() -> absl::StatusOr<Attempt> {
    KVERDICT_RETURN_IF_ERROR(TakeIn(message));
    return Attempt::kAnswered;
  };
  Run(take_in, std::move(done));
}

void ObjectsCall::Decide(Reply& reply, Done done) {
  const auto answer = [this, &reply]() -> absl::StatusOr<Attempt> {
    absl::StatusOr<Attempt> attempt = Answer(reply);
    if (!attempt.ok() || *attempt == Attempt::kNeedsPool) return attempt;
    FreeObjects();
    KVERDICT_RETURN_IF_ERROR(call_.admission().Hold(reply.size()));
    return Attempt::kAnswered;
  };
  Run(answer, std::move(done));
}

void ObjectsCall::Discard() {
  FreeObjects();
  call_.admission().ReturnBytes();
}

void ObjectsCall::Run(Step step, Done done) {
  if (const absl::Status abandoned = call_.Abandoned(); !abandoned.ok()) return done(abandoned);
  if (!call_.admission().is_large()) {
    const absl::StatusOr<Attempt> attempt = step();
    if (!attempt.ok() || *attempt == Attempt::kAnswered) return done(attempt.status());
  }
  call_.engine().pool().Submit([this, step = std::move(step), done = std::move(done)] {
    const absl::Status abandoned = call_.Abandoned();
    done(abandoned.ok() ? step().status() : abandoned);
  });
}

// Text that was dropped counts all the same: the limit then means what a user can see.
int64_t ObjectsCall::BytesHeld() const {
  return options_bytes_ + std::max(text_bytes_, static_cast<int64_t>(objects_.bytes_held()));
}

// Afterwards the call may be large.
absl::Status ObjectsCall::Admit(const Received& message) {
  KVERDICT_RETURN_IF_ERROR(call_.engine().limits().CheckMessageBytes(message.size()));
  return call_.admission().Hold(BytesHeld() + message.size());
}

absl::Status ObjectsCall::TakeIn(Received& message) {
  if (call_.admission().is_large()) {
    KVERDICT_RETURN_IF_ERROR(call_.admission().Hold(
        BytesHeld() + message.EstimateParsedSize(*v1::DecideObjectsRequest::descriptor())));
  }
  v1::DecideObjectsRequest request;
  KVERDICT_RETURN_IF_ERROR(message.ParseInto(request));
  google::protobuf::RepeatedPtrField<std::string> documents;
  documents.Swap(request.mutable_documents());
  KVERDICT_RETURN_IF_ERROR(TakeOptions(request));

  for (const std::string& document : documents) {
    text_bytes_ += static_cast<int64_t>(document.size());
  }
  KVERDICT_RETURN_IF_ERROR(call_.engine().limits().CheckDumpBytes(text_bytes_));
  for (std::string& document : documents) {
    if (call_.admission().is_large()) KVERDICT_RETURN_IF_ERROR(call_.Abandoned());
    const int64_t peak =
        document.size() > kShortDocumentBytes ? EstimateParsedJsonSize(document) : 0;
    if (peak > kUncountedPeakBytes) {
      KVERDICT_RETURN_IF_ERROR(call_.admission().Hold(BytesHeld() + peak));
    }
    const DocumentOrigin origin = {.name = absl::StrCat("documents[", documents_++, "]")};
    KVERDICT_RETURN_IF_ERROR(AtField(origin.name, objects_.Add(std::move(document), origin)));
    KVERDICT_RETURN_IF_ERROR(call_.admission().Hold(BytesHeld()));
  }
  return call_.admission().Hold(BytesHeld());
}

absl::Status ObjectsCall::TakeOptions(v1::DecideObjectsRequest& request) {
  if (request.has_document_count()) stated_documents_ = request.document_count();
  if (messages_++ == 0) {
    options_.Swap(&request);
    options_bytes_ = static_cast<int64_t>(options_.SpaceUsedLong());
  } else if (const char* option = FirstOption(request)) {
    return InvalidField(
        option, absl::StrCat("is set in message ", messages_, "; only the first may set it"));
  }
  return absl::OkStatus();
}

absl::StatusOr<Attempt> ObjectsCall::DecideWithinLimits(v1::DecideObjectsResponse& response) {
  AnswerMeter meter(call_, options_bytes_ + static_cast<int64_t>(objects_.bytes_held()),
                    &response.results());
  const absl::Status decided =
      objects_.Decide(options_, response, [&meter] { return meter.MustStop(); });
  if (absl::IsCancelled(decided)) return meter.WhyStopped();
  KVERDICT_RETURN_IF_ERROR(decided);
  KVERDICT_RETURN_IF_ERROR(meter.Finish());
  KVERDICT_RETURN_IF_ERROR(call_.Abandoned());
  return Attempt::kAnswered;
}

absl::StatusOr<Attempt> ObjectsCall::Answer(Reply& reply) {
  if (stated_documents_) {
    KVERDICT_RETURN_IF_ERROR(kube::CheckDocumentCount(*stated_documents_, documents_));
  }
  service::FillNow(options_);
  ScratchArena arena;
  auto& response = arena.New<v1::DecideObjectsResponse>();
  absl::StatusOr<Attempt> attempt = DecideWithinLimits(response);
  if (!attempt.ok() || *attempt == Attempt::kNeedsPool) return attempt;

  FailOversizedResults(call_.engine().limits(), response);
  for (const v1::DecisionResult& result : response.results()) call_.Record(OutcomeOf(result));
  for (const v1::Finding& warning : response.warnings()) {
    call_.engine().metrics().CountRule(warning.rule());
  }
  Split(response, reply);
  return Attempt::kAnswered;
}

void ObjectsCall::FreeObjects() {
  const ObjectSet objects = std::move(objects_);
  v1::DecideObjectsRequest().Swap(&options_);
}

}  // namespace kverdict::server
