#pragma once

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/phase/core/steps.h"
#include "decisions/phase/rules.h"
#include "kverdict/v1/phase.pb.h"
#include "values/finding.h"
#include "values/text.h"
#include "values/time.h"

// The rules of each dialect, and what they have in common.
namespace kverdict::phase {

using Request = v1::DeriveMachinePhaseRequest;
using Response = v1::DeriveMachinePhaseResponse;
namespace rule = rules::phase;

struct Verdict {
  const Rule* rule;
  v1::MachinePhase phase;
  v1::WaitingFor step;
  std::string message;  // The step and a failure's text are added to it.
};

// The ways in which families of Machine controllers differ.
struct Dialect {
  absl::string_view field;  // Its name in the request's oneof.
  Verdict (*decide)(const Request& request);
  // Whether its Machines can report the phase.
  bool (*has_phase)(v1::MachinePhase phase);
  // Adds the findings that only it can have, once the other fields are complete. Optional.
  void (*remark)(const Request& request, const Rule& decided, Response& response) = nullptr;
  // The wording of a step's remedy that it prefers, where the step has one.
  StepRemedy StepText::* remedy = &StepText::remedy;
  bool empty_delete_annotation_marks = false;
};

// Each is defined in the file of its name.
extern const Dialect kOpenShift;
extern const Dialect kClusterApi;

// Null if the request names none.
inline const Dialect* DialectOf(const Request& request) {
  switch (request.dialect_case()) {
    case Request::kOpenshift:
      return &kOpenShift;
    case Request::kClusterApi:
      return &kClusterApi;
    case Request::DIALECT_NOT_SET:
      break;
  }
  return nullptr;
}

inline bool IsBeingDeleted(const Request& request) {
  return ToTime(request.delete_time()).has_value();
}

inline bool IsDrainDue(const Request& request) {
  return !request.node_name().empty() && !request.drained() && !request.skip_drain();
}

inline bool HasError(const Request& request) {
  return !request.error_reason().empty() || !request.error_message().empty();
}

inline Verdict Paused(const Request& request) {
  return {&rule::kPaused, request.reported_phase(), v1::WAITING_FOR_UNPAUSE,
          "The Machine is paused, so its phase is kept."};
}

inline Verdict Deleting(v1::WaitingFor step) {
  return {&rule::kDeleting, v1::MACHINE_PHASE_DELETING, step, "The Machine is being deleted."};
}

inline Verdict Failed(const Rule& cause, std::string message) {
  return {&cause, v1::MACHINE_PHASE_FAILED, v1::WAITING_FOR_DELETE_REQUEST, std::move(message)};
}

inline Verdict Running(const Request& request) {
  return {&rule::kRunning, v1::MACHINE_PHASE_RUNNING, v1::WAITING_FOR_NOTHING,
          absl::StrCat("The Machine has joined as Node ", Echo(request.node_name()), ".")};
}

}  // namespace kverdict::phase
