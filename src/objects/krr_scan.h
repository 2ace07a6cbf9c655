#pragma once

#include "absl/strings/string_view.h"
#include "objects/object.h"

namespace kverdict::kube {

// What is kept of one scan of KRR's report, and what a server is sent in the report's place. No
// cluster serves this kind. Its name is `Kind/workload/container`, so the later of two scans
// counts. A malformed scan has `fault` instead of values.
inline constexpr Kind kKrrScan{"kverdict.dev", "KrrScan", "krrscans"};
inline constexpr absl::string_view kKrrScanFields = R"(spec{
  targetRef{apiVersion,kind,name}, container, requests{cpu,memory}, limits{cpu,memory},
  removeCpuLimit, fault{file,field,problem}})";

}  // namespace kverdict::kube
