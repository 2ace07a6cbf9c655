#pragma once

#include "kverdict/objects.h"
#include "objects/index.h"

namespace kverdict {

// What the command line may see of a set, beyond the public interface.
class ObjectSetInternals {
 public:
  // Valid until the set is changed.
  static kube::Index IndexOf(const ObjectSet& objects);
};

}  // namespace kverdict
