#include "decisions/restrictions/reader/autoscalers/krr.h"

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/reader/fields.h"
#include "objects/field.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::kube::restrictions {
namespace {

absl::Status ReadScan(const Object& scan, Draft& draft) {
  Reading reading(scan);
  const Field spec = reading.root()["spec"];
  if (const Field fault = spec["fault"]; fault.present()) {
    const absl::string_view file = Echo(fault["file"].String());
    return InvalidField(Echo(fault["field"].String()),
                        absl::StrCat(fault["problem"].String(), " (in KRR's report",
                                     file.empty() ? "" : " ", file, ")"));
  }
  const v1::CpuAndMemory requests = ReadCpuAndMemory(spec["requests"]);
  const v1::CpuAndMemory limits = ReadCpuAndMemory(spec["limits"]);
  v1::WorkloadContainer& container = draft.RecommendedContainer(scan, spec["container"]);
  v1::ResourceValues& values = *container.mutable_recommended();
  values.set_cpu_request(requests.cpu());
  values.set_cpu_limit(limits.cpu());
  values.set_memory_request(requests.memory());
  values.set_memory_limit(limits.memory());
  container.set_remove_cpu_limit(spec["removeCpuLimit"].Bool());
  return reading.status();
}

}  // namespace

bool SaysAnything(const Object& scan) {
  const Json& spec = scan.json["spec"];
  return spec.Find("fault") != nullptr || !spec["requests"].children().empty() ||
         !spec["limits"].children().empty();
}

absl::Status ReadScans(Objects scans, Draft& draft) {
  if (scans.empty() || !draft.request().recommendation_origin().empty()) return absl::OkStatus();
  draft.request().set_recommendation_origin(
      absl::StrCat("KRR/", Echo(scans.front()->json["spec"]["targetRef"]["name"].text())));
  for (const Object* scan : scans) KVERDICT_RETURN_IF_ERROR(ReadScan(*scan, draft));
  return absl::OkStatus();
}

}  // namespace kverdict::kube::restrictions
