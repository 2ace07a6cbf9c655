#include "decisions/restrictions/reader/placement/placement.h"

#include "decisions/restrictions/reader/fields.h"
#include "decisions/restrictions/reader/kinds.h"
#include "objects/field.h"
#include "values/errors.h"

namespace kverdict::kube::restrictions {

absl::StatusOr<bool> AddAdmittedPlacement(const Index& index, absl::string_view runtime_class,
                                          const Object* sample, Scheduling& scheduling,
                                          v1::ExplainRestrictionsRequest& request) {
  bool known = runtime_class.empty();
  if (const Object* object = index.Find(kRuntimeClass, "", runtime_class)) {
    Reading reading(*object);
    scheduling.Select(reading.root()["scheduling"]["nodeSelector"]);
    scheduling.Tolerate(reading.root()["scheduling"]["tolerations"]);
    if (const Field overhead = reading.root()["overhead"]["podFixed"]; overhead.present()) {
      *request.mutable_overhead() = ReadCpuAndMemory(overhead);
    }
    KVERDICT_RETURN_IF_ERROR(reading.status());
    known = true;
  }
  if (sample == nullptr) return known;

  Reading reading(*sample);
  const Field spec = reading.root()["spec"];
  scheduling.SelectByOtherKeys(spec["nodeSelector"]);
  if (!known && spec["runtimeClassName"].String() == runtime_class) {
    scheduling.Tolerate(spec["tolerations"]);
    known = true;
  }
  KVERDICT_RETURN_IF_ERROR(reading.status());
  return known;
}

}  // namespace kverdict::kube::restrictions
