#include "library/kinds.h"

#include <vector>

#include "causes/part.h"
#include "decisions/registry.h"

namespace kverdict::kube {
namespace {

// Without `usual`, it leaves out the decisions that are made only on request.
const ReadKinds* Gather(const ReadKinds* usual) {
  std::vector<KindUse> uses;
  for (const decisions::Descriptor* decision : decisions::All()) {
    if (usual == nullptr && decision->traits().on_request) continue;
    const std::vector<KindUse>& kinds = decision->traits().reader.kinds;
    uses.insert(uses.end(), kinds.begin(), kinds.end());
  }
  std::vector<absl::string_view> referenced_fields;
  referenced_fields.reserve(causes::Parts().size());
  for (const causes::Part& part : causes::Parts()) {
    uses.insert(uses.end(), part.kinds.begin(), part.kinds.end());
    referenced_fields.push_back(part.referenced_fields);
  }
  return new ReadKinds(uses, referenced_fields, usual);
}

}  // namespace

const ReadKinds& AllReadKinds() {
  static const ReadKinds* const kKinds = Gather(Gather(nullptr));
  return *kKinds;
}

}  // namespace kverdict::kube
