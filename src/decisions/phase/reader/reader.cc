#include "decisions/phase/reader/reader.h"

#include "decisions/phase/reader/cluster_api.h"
#include "decisions/phase/reader/openshift.h"
#include "kverdict/phase.h"
#include "kverdict/v1/service.pb.h"
#include "values/errors.h"
#include "values/time.h"

namespace kverdict::kube {
namespace {

using phase::Request;

void DecideEach(const Dump& dump, const Kind& kind,
                absl::FunctionRef<absl::Status(const Object&, Request&)> read) {
  for (const Object* machine : dump.index.All(kind)) {
    dump.decide(SubjectId::Of(*machine), [&](v1::DecisionResult& result) {
      Request request;
      SetTimestamp(dump.now, *request.mutable_now());
      if (dump.options.has_stuck_after())
        *request.mutable_stuck_after() = dump.options.stuck_after();
      if (dump.options.has_deletion_stuck_after())
        *request.mutable_deletion_stuck_after() = dump.options.deletion_stuck_after();
      KVERDICT_RETURN_IF_ERROR(read(*machine, request));
      return DeriveMachinePhase(request, *result.mutable_machine_phase());
    });
  }
}

void DecideAll(const Dump& dump) {
  phase::OpenShiftReader openshift(dump.index);
  DecideEach(dump, phase::kOpenShiftMachines.kind, [&](const Object& machine, Request& request) {
    return openshift.Read(machine, request);
  });
  DecideEach(dump, phase::kClusterApiMachines.kind, [&](const Object& machine, Request& request) {
    return phase::ReadClusterApiMachine(machine, dump.index, request);
  });
}

}  // namespace

Reader PhaseReader() {
  return {.kinds = {phase::kOpenShiftMachines,
                    {phase::kOpenShiftMachines.kind, phase::kCommonMachineFields},
                    phase::kClusterApiMachines,
                    {phase::kClusterApiMachines.kind, phase::kCommonMachineFields},
                    phase::kClusters,
                    phase::kNodes,
                    phase::kCsrs,
                    phase::kCoreEvents,
                    phase::kNewerEvents},
          .subject_kinds = {phase::kOpenShiftMachines.kind, phase::kClusterApiMachines.kind},
          .decide_all = DecideAll};
}

}  // namespace kverdict::kube
