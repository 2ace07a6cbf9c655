#include "telemetry/decision_log.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "telemetry/json_line.h"
#include "values/text.h"

namespace kverdict::server {
namespace {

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

std::string Describe(const v1::Subject& subject) {
  return absl::StrCat(Echo(subject.kind()), "/", Echo(subject.namespace_()),
                      subject.namespace_().empty() ? "" : "/", Echo(subject.name()));
}

void WriteRules(const Outcome& outcome, JsonWriter& json) {
  json.BeginArray();
  for (const absl::string_view rule : outcome.rules) json.String(rule);
  json.End();
}

// What the caller is told to do to which machine.
void WriteActions(const v1::EvaluateRemediationResponse& response, JsonWriter& json) {
  json.BeginObject();
  for (const v1::RemediationVerdict& machine : response.machines()) {
    const v1::RemediationAction action = machine.action();
    if (action == v1::REMEDIATION_ACTION_NONE || action == v1::REMEDIATION_ACTION_WAIT) continue;
    json.Key(Echo(machine.name())).String(ActionName(action));
  }
  json.End();
}

}  // namespace

std::string NewRequestId() {
  thread_local absl::InsecureBitGen random;
  return absl::StrCat(absl::Hex(absl::Uniform<uint64_t>(random), absl::kZeroPad16),
                      absl::Hex(absl::Uniform<uint64_t>(random), absl::kZeroPad16));
}

DecisionLog::DecisionLog(LogQueue& queue, Caller caller, absl::string_view method)
    : queue_(queue),
      method_(method),
      caller_(std::move(caller)),
      trace_id_(TraceIdOf(Echo(caller_.traceparent))) {}

void DecisionLog::Write(const Outcome& outcome, int item) {
  JsonLine line("info", "decision");
  line.Text("request_id", Echo(caller_.request_id)).Text("trace_id", trace_id_);
  line.Text("peer", caller_.peer).Text("client", Echo(caller_.client)).Text("method", method_);
  if (item >= 0) line.Number("item", item);
  line.Text("subject", outcome.subject != nullptr ? Describe(*outcome.subject)
                                                  : std::string(Echo(caller_.subject)));
  line.Text("decision", DecisionName(outcome.decision)).Text("outcome", outcome.name);
  WriteRules(outcome, line.Key("rules"));
  if (outcome.remediation != nullptr) WriteActions(*outcome.remediation, line.Key("actions"));
  if (outcome.error != nullptr) {
    line.Number("code", outcome.error->code()).Text("field", Echo(outcome.error->field()));
  }
  queue_.Push(line.ToString());
}

}  // namespace kverdict::server
