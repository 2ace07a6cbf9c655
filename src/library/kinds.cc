#include "library/kinds.h"

#include <vector>

#include "causes/part.h"
#include "decisions/registry.h"

namespace kverdict::kube {

const ReadKinds& AllReadKinds() {
  static const ReadKinds* const kKinds = [] {
    std::vector<KindUse> uses;
    for (const decisions::Descriptor* decision : decisions::All()) {
      const std::vector<KindUse>& kinds = decision->traits().reader.kinds;
      uses.insert(uses.end(), kinds.begin(), kinds.end());
    }
    std::vector<absl::string_view> referenced_fields;
    referenced_fields.reserve(causes::Parts().size());
    for (const causes::Part& part : causes::Parts()) {
      uses.insert(uses.end(), part.kinds.begin(), part.kinds.end());
      referenced_fields.push_back(part.referenced_fields);
    }
    return new ReadKinds(uses, referenced_fields);
  }();
  return *kKinds;
}

}  // namespace kverdict::kube
