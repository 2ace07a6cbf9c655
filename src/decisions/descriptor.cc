#include "decisions/descriptor.h"

#include "absl/strings/ascii.h"
#include "google/protobuf/descriptor.h"

namespace kverdict::decisions {

std::vector<std::string> LowerCaseNames(const google::protobuf::EnumDescriptor& type) {
  const size_t prefix = type.value(0)->name().size() - absl::string_view("UNSPECIFIED").size();
  std::vector<std::string> names = {"none"};
  while (const auto* value = type.FindValueByNumber(static_cast<int>(names.size()))) {
    names.push_back(absl::AsciiStrToLower(std::string(value->name()).substr(prefix)));
  }
  return names;
}

}  // namespace kverdict::decisions
