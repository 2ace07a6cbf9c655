// All that the entry points, the metrics and the reports know about a decision.
#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "decisions/summary.h"
#include "decisions/typed_core.h"
#include "google/protobuf/message.h"
#include "kverdict/doubt.h"
#include "kverdict/v1/service.pb.h"
#include "objects/reader.h"
#include "values/rule.h"

namespace kverdict::decisions {

struct Traits {
  v1::Decision decision;
  absl::string_view name;   // As --decision takes it.
  absl::string_view title;  // Of its table.
  absl::string_view needs;  // What makes a subject, in words.
  // The headings of the cells of its summaries.
  std::vector<absl::string_view> headings;
  // The values of the label `outcome`, apart from "error".
  std::vector<std::string> outcomes;
  absl::Span<const Rule* const> rules;
  kube::Reader reader;
  // Takes out of an answer whatever a caller would act on. For answers from a server that did not
  // know of the doubt; the reader weighs those that it sees. An error replaces the answer.
  absl::Status (*withhold)(const Doubt& doubt, v1::DecisionResult& result);
  const TypedCore* typed = nullptr;  // From `Typed`, if it has an RPC of its own.
  // Its subjects are machines or what owns and watches them, so in a management cluster it is made
  // with each workload cluster's Nodes. Otherwise it reads the cluster's own objects.
  bool is_about_machines = false;
  bool on_request = false;   // It is made only when it is asked for by name.
  bool shows_kinds = false;  // Its subjects are of many kinds, so a row names the kind too.
};

// Told of each rule that fired, with the severity that it had there. The deciding rule comes first.
// A rule may come more than once.
using FiredRule = absl::FunctionRef<void(absl::string_view id, v1::Severity severity)>;

// Every `answer` is of the type that AnswerIn returns. Safe from any thread.
class Descriptor {
 public:
  explicit Descriptor(Traits traits) : traits_(std::move(traits)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  virtual ~Descriptor() = default;

  const Traits& traits() const { return traits_; }

  // This decision's payload, or an empty one if `result` holds another.
  virtual const google::protobuf::Message& AnswerIn(const v1::DecisionResult& result) const = 0;

  // One of `traits().outcomes`.
  virtual absl::string_view OutcomeOf(const google::protobuf::Message& answer) const = 0;
  virtual void ForEachRule(const google::protobuf::Message& answer, FiredRule fired) const = 0;

  // With `verbose`, also what needs nobody's attention. Quiet rules are left to the caller.
  virtual Summary Summarize(const google::protobuf::Message& answer, bool verbose) const = 0;

 private:
  Traits traits_;
};

// A descriptor from a decision's typed functions: to leave one out does not compile.
template <typename Answer>
class DescriptorOf final : public Descriptor {
 public:
  using Payload = const Answer& (v1::DecisionResult::*)() const;
  using Outcome = absl::string_view (*)(const Answer&);
  using Rules = void (*)(const Answer&, FiredRule);
  using Summarizer = Summary (*)(const Answer&, bool verbose);

  DescriptorOf(Traits traits, Payload payload, Outcome outcome, Rules rules, Summarizer summarizer)
      : Descriptor(std::move(traits)),
        payload_(payload),
        outcome_(outcome),
        rules_(rules),
        summarizer_(summarizer) {}

  const google::protobuf::Message& AnswerIn(const v1::DecisionResult& result) const override {
    return (result.*payload_)();
  }
  absl::string_view OutcomeOf(const google::protobuf::Message& answer) const override {
    return outcome_(static_cast<const Answer&>(answer));
  }
  void ForEachRule(const google::protobuf::Message& answer, FiredRule fired) const override {
    rules_(static_cast<const Answer&>(answer), fired);
  }
  Summary Summarize(const google::protobuf::Message& answer, bool verbose) const override {
    return summarizer_(static_cast<const Answer&>(answer), verbose);
  }

 private:
  Payload payload_;
  Outcome outcome_;
  Rules rules_;
  Summarizer summarizer_;
};

// `withhold` for a decision whose answers only inform.
inline absl::Status CallsForNoAction(const Doubt& /*doubt*/, v1::DecisionResult& /*result*/) {
  return absl::OkStatus();
}

// Reports Findings, Restrictions or anything else with a rule and a severity.
template <typename Entries>
void FireEach(const Entries& entries, FiredRule fired) {
  for (const auto& entry : entries) fired(entry.rule(), entry.severity());
}

// An enum's values by number, in lower case and without their prefix. Zero is "none".
std::vector<std::string> LowerCaseNames(const google::protobuf::EnumDescriptor& type);

template <typename Enum>
const std::vector<std::string>& LowerCaseNames() {
  static const auto* const kNames =
      new std::vector<std::string>(LowerCaseNames(*google::protobuf::GetEnumDescriptor<Enum>()));
  return *kNames;
}

// "mark_for_owner" for REMEDIATION_ACTION_MARK_FOR_OWNER. It lives as long as the program.
template <typename Enum>
absl::string_view LowerCaseName(Enum value) {
  return LowerCaseNames<Enum>().at(static_cast<size_t>(value));
}

}  // namespace kverdict::decisions
