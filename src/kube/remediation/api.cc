#include "kube/remediation/api.h"

#include "absl/strings/str_cat.h"
#include "values/text.h"

namespace kverdict::kube::remediation {

Api ReadApi(Reading& reading) {
  const Object& object = reading.object();
  const bool openshift = object.group == kOpenShiftGroup;
  if (!openshift && object.version == "v1beta2") return Api::kClusterApiV1beta2;
  if (object.version != "v1beta1") {
    reading.Fail("apiVersion",
                 absl::StrCat(Quoted(object.api_version), " is not read; export it as ",
                              object.group, openshift ? "/v1beta1" : "/v1beta2 or v1beta1"));
  }
  return openshift ? Api::kOpenShift : Api::kClusterApiV1beta1;
}

}  // namespace kverdict::kube::remediation
