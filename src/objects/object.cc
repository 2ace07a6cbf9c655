#include "objects/object.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "values/text.h"

namespace kverdict::kube {

std::string Object::Describe() const {
  if (name.empty()) return absl::StrCat("a nameless ", Echo(kind));
  return absl::StrCat(Echo(kind), " ", Echo(namespace_name), namespace_name.empty() ? "" : "/",
                      Echo(name));
}

void Relate(v1::Finding& finding, const Object& object) {
  constexpr int kMaxRelatedObjects = 10;
  const auto is_it = [&object](const v1::ObjectReference& known) {
    return known.name() == Echo(object.name) && known.kind() == Echo(object.kind) &&
           known.namespace_() == Echo(object.namespace_name);
  };
  const auto& known = finding.related_objects();
  if (known.size() >= kMaxRelatedObjects || std::any_of(known.begin(), known.end(), is_it)) return;
  v1::ObjectReference& reference = *finding.add_related_objects();
  reference.set_api_version(std::string(Echo(object.api_version)));
  reference.set_kind(std::string(Echo(object.kind)));
  reference.set_namespace_(std::string(Echo(object.namespace_name)));
  reference.set_name(std::string(Echo(object.name)));
}

bool IsMasked(absl::string_view value) {
  if (absl::StrContains(value, "xxxxxxxx") || absl::StrContains(value, "***") ||
      absl::StrContains(value, "REDACTED") || absl::EqualsIgnoreCase(value, "<redacted>")) {
    return true;
  }
  // Some anonymisers keep the length and the punctuation, as in `xx.x.xxx.xx`.
  const auto is_x = [](char c) { return c == 'x' || c == 'X'; };
  return std::all_of(value.begin(), value.end(),
                     [&](char c) { return is_x(c) || absl::ascii_ispunct(c); }) &&
         std::count_if(value.begin(), value.end(), is_x) >= 4;
}

std::string KubectlGet(absl::Span<const Kind> kinds, absl::string_view namespace_name) {
  std::string command = "kubectl get ";
  command += absl::StrJoin(kinds, ",", [](std::string* out, const Kind& kind) {
    absl::StrAppend(out, kind.resource, kind.group.empty() ? "" : ".", kind.group);
  });
  if (std::any_of(kinds.begin(), kinds.end(), [](const Kind& kind) { return kind.namespaced; })) {
    command += namespace_name.empty() ? " -A" : " -n " + ShellWord(Echo(namespace_name));
  }
  return command + " -o yaml";
}

}  // namespace kverdict::kube
