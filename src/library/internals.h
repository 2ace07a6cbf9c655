#pragma once

#include "kverdict/objects.h"
#include "objects/index.h"

namespace kverdict {

// What the command line may see of a set, beyond the public interface.
class ObjectSetInternals {
 public:
  // Valid until the set is changed.
  static kube::Index IndexOf(const ObjectSet& objects);

  // The warnings as they concern the decisions that `options` asks for.
  static std::vector<v1::Finding> WarningsFor(const ObjectSet& objects,
                                              const v1::DecideObjectsRequest& options);
};

}  // namespace kverdict
