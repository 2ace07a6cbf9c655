#include "decisions/remediation/reader/api.h"
#include "decisions/remediation/reader/dialects/dialect.h"
#include "decisions/remediation/reader/health_check.h"
#include "values/time.h"

namespace kverdict::kube::remediation {
namespace {

constexpr absl::string_view kOpenShiftMachineFields = R"(
  metadata{labels, ownerReferences{controller}, annotations{host.metal3.io/external-remediation}},
  spec{providerID},
  status{nodeRef{name}, phase, lastUpdated})";

class OpenShift final : public DialectReader {
 public:
  OpenShift() : DialectReader(core::kOpenShift) {}

  std::vector<KindUse> Kinds() const override {
    return {{MachineKind(kOpenShiftGroup), kOpenShiftMachineFields}};
  }

  const Layout& LayoutOf(const Object& /*health_check*/) const override { return kV1beta1; }

  void ReadSettings(Reading& reading, HealthCheck& check) const override {
    ReadStrategyAnnotation(reading.root(), check);
  }

  bool IsExempt(const Field& /*metadata*/) const override { return false; }

  bool Replaces(const Field& /*owner*/) const override { return true; }

  void ReadState(Reading& reading, v1::RemediationMachine& machine,
                 NodeReference& node) const override {
    const Field root = reading.root();
    machine.set_failed(root["status"]["phase"].String() == "Failed");
    machine.set_externally_annotated(
        root["metadata"]["annotations"].Has("host.metal3.io/external-remediation"));
    node.reported_gone = machine.failed();
  }

  void ReadStartupTimes(const Field& root, v1::RemediationMachine& machine) const override {
    if (const auto updated = root["status"]["lastUpdated"].Time()) {
      SetTimestamp(*updated, *machine.mutable_last_update_time());
    }
  }

  Field WatchedStatus(Reading& machine) const override { return machine.root()["status"]; }
};

}  // namespace

const DialectReader& OpenShiftDialect() {
  static const auto* const kDialect = new OpenShift;
  return *kDialect;
}

}  // namespace kverdict::kube::remediation
