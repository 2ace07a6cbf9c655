#include "server/dump.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decide.h"
#include "kverdict/error.h"
#include "objects/document_count.h"
#include "server/parsed_size.h"
#include "server/wire.h"
#include "values/errors.h"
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
  return nullptr;
}

// A result cannot be split, and sent whole it would make the client fail all the others.
void FailOversizedResults(const Limits& limits, v1::DecideObjectsResponse& response) {
  for (v1::DecisionResult& result : *response.mutable_results()) {
    const absl::Status fits =
        limits.CheckResultBytes(static_cast<int64_t>(result.ByteSizeLong()) + kEnvelopeBytes);
    if (!fits.ok()) *result.mutable_error() = ToError(fits);
  }
}

// Empties `whole` into messages that keep its order.
std::deque<grpc::ByteBuffer> Split(v1::DecideObjectsResponse& whole) {
  std::deque<grpc::ByteBuffer> parts;
  if (const size_t size = whole.ByteSizeLong(); size <= kPartBytes) {
    parts.push_back(Serialize(whole, size));
    return parts;
  }
  // On the same arena, a swap moves pointers.
  v1::DecideObjectsResponse& part = *whole.New(whole.GetArena());
  size_t part_bytes = 0;
  const auto flush = [&] {
    *part.mutable_evaluate_time() = whole.evaluate_time();
    parts.push_back(Serialize(part, part.ByteSizeLong()));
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
  flush();
  return parts;
}

}  // namespace

// Text that was dropped counts all the same: the limit then means what a user can see.
int64_t Dump::BytesHeld() const {
  return options_bytes_ + std::max(text_bytes_, static_cast<int64_t>(objects_.bytes_held()));
}

absl::Status Dump::Admit(const grpc::ByteBuffer& message) {
  const auto bytes = static_cast<int64_t>(message.Length());
  KVERDICT_RETURN_IF_ERROR(call_.resources().limits.CheckMessageBytes(bytes));
  return call_.admission().Hold(BytesHeld() + bytes);
}

absl::Status Dump::Add(const grpc::ByteBuffer& message) {
  const WireMessage wire(message);
  if (call_.admission().is_large()) {
    KVERDICT_RETURN_IF_ERROR(call_.admission().Hold(
        BytesHeld() + EstimateParsedSize(wire.bytes(), *v1::DecideObjectsRequest::descriptor())));
  }
  v1::DecideObjectsRequest request;
  KVERDICT_RETURN_IF_ERROR(wire.ParseInto(request));
  google::protobuf::RepeatedPtrField<std::string> documents;
  documents.Swap(request.mutable_documents());
  KVERDICT_RETURN_IF_ERROR(TakeOptions(request));

  for (const std::string& document : documents) {
    text_bytes_ += static_cast<int64_t>(document.size());
  }
  KVERDICT_RETURN_IF_ERROR(call_.resources().limits.CheckDumpBytes(text_bytes_));
  for (std::string& document : documents) {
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

absl::Status Dump::TakeOptions(v1::DecideObjectsRequest& request) {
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

absl::StatusOr<Attempt> Dump::DecideWithinLimits(v1::DecideObjectsResponse& response) {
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

absl::StatusOr<Attempt> Dump::Decide(std::deque<grpc::ByteBuffer>& answer) {
  if (stated_documents_) {
    KVERDICT_RETURN_IF_ERROR(kube::CheckDocumentCount(*stated_documents_, documents_));
  }
  service::FillNow(options_);
  ScratchArena arena;
  auto& response = arena.New<v1::DecideObjectsResponse>();
  absl::StatusOr<Attempt> attempt = DecideWithinLimits(response);
  if (!attempt.ok() || *attempt == Attempt::kNeedsPool) return attempt;

  FailOversizedResults(call_.resources().limits, response);
  for (const v1::DecisionResult& result : response.results()) call_.Record(OutcomeOf(result));
  for (const v1::Finding& warning : response.warnings()) {
    call_.resources().metrics.CountRule(warning.rule());
  }
  answer = Split(response);
  return Attempt::kAnswered;
}

void Dump::Clear() {
  const ObjectSet objects = std::move(objects_);
  v1::DecideObjectsRequest().Swap(&options_);
}

}  // namespace kverdict::server
