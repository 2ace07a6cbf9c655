#include "server/decision_log.h"

#include <grpc/grpc_security_constants.h>

#include <cstdint>
#include <vector>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "server/json_line.h"
#include "values/text.h"

namespace kverdict::server {
namespace {

constexpr const char* kRequestIdHeader = "x-request-id";

std::string Cut(const grpc::string_ref& text) {
  return std::string(Echo({text.data(), text.size()}));
}

std::string Header(const grpc::CallbackServerContext& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  return found == context.client_metadata().end() ? "" : Cut(found->second);
}

std::string NewRequestId() {
  thread_local absl::InsecureBitGen random;
  return absl::StrCat(absl::Hex(absl::Uniform<uint64_t>(random), absl::kZeroPad16),
                      absl::Hex(absl::Uniform<uint64_t>(random), absl::kZeroPad16));
}

// A W3C traceparent is version-traceid-parentid-flags, in lower-case hex. Empty if malformed.
std::string TraceIdOf(absl::string_view traceparent) {
  const std::vector<absl::string_view> parts = absl::StrSplit(traceparent, '-');
  const auto is_hex = [&parts](size_t part, size_t digits) {
    return parts[part].size() == digits &&
           parts[part].find_first_not_of("0123456789abcdef") == absl::string_view::npos;
  };
  const bool valid = parts.size() >= 4 && is_hex(0, 2) && is_hex(1, 32) && is_hex(2, 16) &&
                     is_hex(3, 2) && parts[1] != std::string(32, '0');
  return valid ? std::string(parts[1]) : "";
}

// The first alternative name of the caller's certificate, else its common name.
std::string ClientOf(const grpc::CallbackServerContext& context) {
  const auto auth = context.auth_context();
  if (auth == nullptr) return "";
  for (const char* property : {GRPC_X509_SAN_PROPERTY_NAME, GRPC_X509_CN_PROPERTY_NAME}) {
    const std::vector<grpc::string_ref> names = auth->FindPropertyValues(property);
    if (!names.empty()) return Cut(names.front());
  }
  return "";
}

std::string Describe(const v1::Subject& subject) {
  return absl::StrCat(Echo(subject.kind()), "/", Echo(subject.namespace_()),
                      subject.namespace_().empty() ? "" : "/", Echo(subject.name()));
}

std::string RulesJson(const Outcome& outcome) {
  std::string json = "[";
  for (const absl::string_view rule : outcome.rules) {
    if (json.size() > 1) json += ',';
    AppendJsonString(json, rule);
  }
  return json + "]";
}

// What the caller is told to do to which machine.
std::string ActionsJson(const v1::EvaluateRemediationResponse& response) {
  std::string json = "{";
  for (const v1::RemediationVerdict& machine : response.machines()) {
    const v1::RemediationAction action = machine.action();
    if (action == v1::REMEDIATION_ACTION_NONE || action == v1::REMEDIATION_ACTION_WAIT) continue;
    if (json.size() > 1) json += ',';
    AppendJsonString(json, Echo(machine.name()));
    json += ':';
    AppendJsonString(json, ActionName(action));
  }
  return json + "}";
}

}  // namespace

DecisionLog::DecisionLog(LogQueue& queue, grpc::CallbackServerContext& context,
                         absl::string_view method)
    : queue_(queue),
      method_(method),
      request_id_(Header(context, kRequestIdHeader)),
      trace_id_(TraceIdOf(Header(context, "traceparent"))),
      peer_(absl::StrReplaceAll(context.peer(), {{"%5B", "["}, {"%5D", "]"}})),
      client_(ClientOf(context)),
      callers_subject_(Header(context, "x-kverdict-subject")) {
  if (request_id_.empty()) {
    request_id_ = NewRequestId();
    context.AddTrailingMetadata(kRequestIdHeader, request_id_);
  }
}

void DecisionLog::Write(const Outcome& outcome, int item) {
  JsonLine line("info", "decision");
  line.Text("request_id", request_id_).Text("trace_id", trace_id_);
  line.Text("peer", peer_).Text("client", client_).Text("method", method_);
  if (item >= 0) line.Number("item", item);
  line.Text("subject", outcome.subject != nullptr ? Describe(*outcome.subject) : callers_subject_);
  line.Text("decision", DecisionName(outcome.decision)).Text("outcome", outcome.name);
  line.Json("rules", RulesJson(outcome));
  if (outcome.remediation != nullptr) line.Json("actions", ActionsJson(*outcome.remediation));
  if (outcome.error != nullptr) {
    line.Number("code", outcome.error->code()).Text("field", Echo(outcome.error->field()));
  }
  queue_.Push(line.ToString());
}

}  // namespace kverdict::server
