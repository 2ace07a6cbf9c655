#include <vector>

#include "causes/drain/part.h"
#include "causes/gardener/part.h"
#include "causes/machine/part.h"
#include "causes/owner/part.h"
#include "causes/part.h"
#include "causes/replicas/part.h"

namespace kverdict::causes {

absl::Span<const Part> Parts() {
  static const auto* const kParts = new std::vector<Part>{
      OwnerPart(), DrainPart(), MachinePart(), GardenerPart(), ReplicasPart(),
  };
  return *kParts;
}

}  // namespace kverdict::causes
