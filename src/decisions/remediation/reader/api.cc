#include "decisions/remediation/reader/api.h"

#include "objects/string_fields.h"

namespace kverdict::kube::remediation {

Api ReadApi(Reading& reading) {
  const Object& object = reading.object();
  if (object.group == kOpenShiftGroup) {
    RequireApiVersion(reading, "apiVersion", object.api_version, {"machine.openshift.io/v1beta1"});
    return Api::kOpenShift;
  }
  RequireApiVersion(reading, "apiVersion", object.api_version,
                    {"cluster.x-k8s.io/v1beta2", "cluster.x-k8s.io/v1beta1"});
  return object.version == "v1beta2" ? Api::kClusterApiV1beta2 : Api::kClusterApiV1beta1;
}

}  // namespace kverdict::kube::remediation
