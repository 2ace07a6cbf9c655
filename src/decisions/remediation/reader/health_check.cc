#include "decisions/remediation/reader/health_check.h"

#include "decisions/remediation/reader/api.h"
#include "objects/field.h"

namespace kverdict::kube::remediation {

absl::StatusOr<HealthCheck> ReadHealthCheck(const Object& object) {
  Reading reading(object);
  const DialectReader& dialect = DialectOf(object.group);
  dialect.RequireVersion(reading);
  const Layout& layout = dialect.LayoutOf(object);
  const Field root = reading.root();

  HealthCheck check;
  ReadCommonSettings(reading, dialect.rules(), layout, check);
  v1::EvaluateRemediationRequest& request = check.request;
  request.set_generation(root["metadata"]["generation"].Int64().value_or(0));
  request.set_paused(root["metadata"]["annotations"].Has(kPausedAnnotation));
  dialect.ReadSettings(reading, check);
  if (!reading.ok()) return reading.status();
  return check;
}

}  // namespace kverdict::kube::remediation
