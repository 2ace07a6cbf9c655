#pragma once

#include <optional>

#include "causes/scene.h"
#include "decisions/phase/reader/csrs.h"

namespace kverdict::causes {

// Names the certificate request that an OpenShift Machine waits for.
class Certificates {
 public:
  explicit Certificates(const Scene& scene) : scene_(scene) {}

  // Also completes the commands of the phase rules, which do not know that name.
  void Explain(const Machine& machine);

 private:
  const kube::Object* PendingRequestOf(const kube::Object& machine);

  const Scene& scene_;
  std::optional<kube::phase::KubeletCsrs> requests_;
};

}  // namespace kverdict::causes
