#include "decisions/remediation/reader/dialects/dialect.h"

#include <algorithm>
#include <array>

namespace kverdict::kube::remediation {

absl::Span<const DialectReader* const> Dialects() {
  static const std::array kAll = {&ClusterApiDialect(), &OpenShiftDialect()};
  static_assert(std::tuple_size_v<decltype(kAll)> == v1::RemediationDialect_MAX,
                "each dialect needs a reader");
  return kAll;
}

const DialectReader& DialectOf(absl::string_view group) {
  const absl::Span<const DialectReader* const> all = Dialects();
  return **std::ranges::find(all, group,
                             [](const DialectReader* dialect) { return dialect->rules().group; });
}

}  // namespace kverdict::kube::remediation
