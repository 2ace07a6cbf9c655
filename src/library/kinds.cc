#include "library/kinds.h"

#include <vector>

#include "decisions/registry.h"

namespace kverdict::kube {

const ReadKinds& AllReadKinds() {
  static const ReadKinds* const kKinds = [] {
    std::vector<KindUse> uses;
    for (const decisions::Descriptor* decision : decisions::All()) {
      const std::vector<KindUse>& kinds = decision->traits().reader.kinds;
      uses.insert(uses.end(), kinds.begin(), kinds.end());
    }
    return new ReadKinds(uses);
  }();
  return *kKinds;
}

}  // namespace kverdict::kube
