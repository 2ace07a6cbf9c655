#include "decisions/phase/core/phases.h"

#include <algorithm>
#include <array>

namespace kverdict::phase {
namespace {

// How far a live Machine has come. The enum is in that order, but an update is no step forward.
int Progress(v1::MachinePhase phase) { return std::min(phase, v1::MACHINE_PHASE_RUNNING); }

}  // namespace

absl::string_view PhaseName(v1::MachinePhase phase) {
  static constexpr std::array<absl::string_view, v1::MachinePhase_ARRAYSIZE> kNames = {
      "",         "Pending",  "Provisioning", "Provisioned", "Running",
      "Updating", "Deleting", "Deleted",      "Failed",      "Unknown"};
  return kNames[phase];
}

bool IsLegalTransition(v1::MachinePhase from, v1::MachinePhase to) {
  if (from == to || from == v1::MACHINE_PHASE_UNSPECIFIED || from == v1::MACHINE_PHASE_UNKNOWN) {
    return true;
  }
  if (from == v1::MACHINE_PHASE_DELETING || from == v1::MACHINE_PHASE_DELETED) return false;
  if (from == v1::MACHINE_PHASE_FAILED || to == v1::MACHINE_PHASE_FAILED ||
      to == v1::MACHINE_PHASE_DELETING) {
    return true;
  }
  return Progress(to) >= Progress(from);
}

}  // namespace kverdict::phase
