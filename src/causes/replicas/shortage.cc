#include "causes/replicas/shortage.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "causes/quote.h"
#include "causes/replicas/rules.h"
#include "causes/story.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::causes::replicas {
namespace {

namespace rule = rules::replicas;
using Answer = v1::DeriveMachinePhaseResponse;
using kube::Json;
using kube::Object;

constexpr size_t kMaxQuotes = 2;

// From the likeliest to name the cause, to those that only sum the others up.
constexpr auto kTellingTypes = std::to_array<absl::string_view>(
    {"ScalingUp", "MachinesCreated", "InfrastructureReady", "BootstrapConfigReady",
     "BootstrapReady", "Resized", "Degraded", "ReplicasReady", "MachinesReady", "Available",
     "Ready"});

struct Counts {
  int64_t wanted;
  int64_t existing;
  int64_t ready;
};

// The controllers leave out a count of 0.
std::optional<int64_t> CountIn(const Json& value, int64_t fallback) {
  if (value.type() == Json::Type::kNull) return fallback;
  int32_t count = 0;
  const bool readable =
      value.type() == Json::Type::kInteger && absl::SimpleAtoi(value.text(), &count) && count >= 0;
  return readable ? std::optional<int64_t>(count) : std::nullopt;
}

std::optional<Counts> CountsOf(const Object& object, const Members& members) {
  const Json& status = object.json["status"];
  // A manifest has no status, and `status: {}` is what a generator leaves in one.
  if (status.type() != Json::Type::kObject || status.children().empty()) return std::nullopt;
  const std::optional<int64_t> wanted = CountIn(object.json["spec"]["replicas"], 0);
  const std::optional<int64_t> existing = CountIn(status["replicas"], members.count);
  if (!wanted || !existing) return std::nullopt;
  // With a member that is up, 0 cannot be meant, so the count was cut from the dump.
  const std::optional<int64_t> ready =
      CountIn(status["readyReplicas"], members.some_up ? *existing : 0);
  if (!ready) return std::nullopt;
  return Counts{*wanted, *existing, *ready};
}

struct Reports {
  std::vector<std::string> quotes;
  std::optional<absl::Time> since;
  bool failure = false;
};

Reports ReportsOf(const Object& object, absl::Time now) {
  Reports reports;
  for (const absl::string_view key : {"errorMessage", "failureMessage"}) {
    const absl::string_view message = TextOf(object.json["status"][key]);
    if (message.empty()) continue;
    reports.quotes.push_back("the error " + QuoteText(message));
    reports.failure = true;
  }
  absl::string_view last_message;
  for (const absl::string_view type : kTellingTypes) {
    const Condition condition = ConditionOf(object, type);
    if (type == "ScalingUp" ? !condition.is_true() : !IsBad(condition)) continue;
    if (!reports.since) reports.since = condition.since;
    const bool adds =
        reports.quotes.empty() || (ReportsFailure(condition) && condition.message != last_message);
    if (!adds || reports.quotes.size() >= kMaxQuotes) continue;
    reports.quotes.push_back(Quote(condition, now));
    reports.failure =
        reports.failure || (ReportsFailure(condition) && HasLasted(condition, kGrace, now));
    last_message = condition.message;
  }
  return reports;
}

bool IsPaused(const Scene& scene, const Object& object) {
  const Object* cluster = scene.ClusterOf(object);
  return object.json["metadata"]["annotations"].Find("cluster.x-k8s.io/paused") != nullptr ||
         (cluster != nullptr && cluster->json["spec"]["paused"].text() == "true");
}

v1::Finding& Decide(const Rule& deciding, std::string message, Answer& answer) {
  answer.set_decided_by(std::string(deciding.id));
  return AddFinding(*answer.mutable_findings(), deciding, std::move(message));
}

void DescribeShortage(const Scene& scene, const Object& object, const Counts& counts,
                      const Members& members, Answer& answer) {
  const absl::Time now = scene.now();
  const Reports reports = ReportsOf(object, now);
  const bool missing = counts.existing < counts.wanted;
  // A MachineSet creates all its Machines at once; the other kinds take their time.
  const absl::Duration patience = missing && object.kind == "MachineSet" ? kGrace
                                  : scene.dump().options.has_stuck_after()
                                      ? ToDuration(scene.dump().options.stuck_after())
                                      : absl::Hours(1);
  if (reports.since) {
    const absl::Duration waited = std::max(now - *reports.since, absl::ZeroDuration());
    SetDuration(absl::Trunc(waited, absl::Seconds(1)), *answer.mutable_waiting_duration());
    answer.set_stuck(waited >= patience);
  }
  const bool young = answer.has_age() && ToDuration(answer.age()) < patience;
  // Its members tell that story themselves. A control plane adds none while one is not up.
  const bool accounted = members.worst != nullptr && (!missing || object.kind != "MachineSet");
  // A count of ready replicas can lag, so without a time only a missing one is evidence.
  const bool lasting = reports.since ? answer.stuck() : missing && !young;
  const v1::Severity severity =
      !accounted && (lasting || reports.failure) ? v1::SEVERITY_WARNING : v1::SEVERITY_NOTE;

  const std::string numbers = absl::StrCat(
      "It asks for ", Counted(counts.wanted, "replica"), " and has ", counts.existing,
      missing && counts.ready >= counts.existing ? ""
                                                 : absl::StrCat(", with ", counts.ready, " ready"),
      IsPaused(scene, object) ? ". It or its Cluster is paused." : ".");
  v1::Finding& deciding = Decide(rule::kShort, numbers, answer);
  deciding.set_severity(severity);
  const v1::Command describe = MakeCommand(KubectlOn("describe", object));
  Suggest(deciding, describe);
  if (!reports.quotes.empty()) {
    v1::Finding& reported =
        AddFinding(*answer.mutable_findings(), rule::kReported,
                   absl::StrCat(numbers, " It reports ", absl::StrJoin(reports.quotes, "; "), "."));
    reported.set_severity(severity);
    Suggest(reported, describe);
  }
  if (accounted) AddHeldBy(*answer.mutable_findings(), *members.worst, *members.worst_answer);
}

}  // namespace

std::optional<Answer> Describe(const Scene& scene, const Object& object, const Members& members) {
  const std::optional<Counts> counts = CountsOf(object, members);
  const bool going = TimeOf(object.json["metadata"]["deletionTimestamp"]).has_value();
  const bool is_short =
      counts && !going && std::min(counts->existing, counts->ready) < counts->wanted;
  if (!is_short && object.kind != "MachinePool") return std::nullopt;

  Answer answer;
  answer.set_phase_name(std::string(Echo(TextOf(object.json["status"]["phase"]))));
  answer.set_transition_legal(true);
  SetTimestamp(scene.now(), *answer.mutable_evaluate_time());
  if (const auto created = TimeOf(object.json["metadata"]["creationTimestamp"])) {
    answer.mutable_age()->set_seconds(
        std::max<int64_t>(0, absl::ToInt64Seconds(scene.now() - *created)));
  }
  if (!counts) {
    Decide(rule::kUnobserved, "The input does not show how many replicas it has.", answer);
  } else if (is_short) {
    DescribeShortage(scene, object, *counts, members, answer);
  } else {
    answer.set_waiting_for(v1::WAITING_FOR_NOTHING);
    Decide(rule::kComplete,
           going ? "It is being deleted, so it lacks no replica."
                 : absl::StrCat("It has ", Counted(counts->ready, "ready replica"), "."),
           answer);
  }
  return answer;
}

}  // namespace kverdict::causes::replicas
