#include "causes/drain/gaps.h"

#include "absl/strings/str_cat.h"
#include "values/text.h"

namespace kverdict::causes::drain {

Gap NoneOf(const kube::Kind& kind) { return {&kind, absl::StrCat("the input has no ", kind.name)}; }

Gap Lacking(const kube::Kind& kind, absl::string_view name) {
  return {&kind, absl::StrCat("the input lacks ", kind.name, " ", Echo(name))};
}

Gap Masked(const kube::Kind& kind, const kube::Object& object) {
  return {&kind, absl::StrCat("an anonymiser has masked part of ", object.Describe())};
}

Gap Doubted(const kube::Kind& kind, const Doubt& doubt) {
  return {&kind,
          absl::StrCat("a ", kind.name, " may be missing or cut short (", doubt.reason, ")")};
}

std::optional<Gap> MayLack(const kube::Doubts& doubts, const kube::Kind& kind,
                           absl::string_view namespace_name) {
  const Doubt* doubt = doubts.MayLack(kind, namespace_name);
  return doubt == nullptr ? std::nullopt : std::optional(Doubted(kind, *doubt));
}

std::optional<Gap> Unreliable(const kube::Doubts& doubts, const kube::Kind& kind,
                              const kube::Reading& reading) {
  if (!reading.ok()) {
    return Gap{&kind,
               absl::StrCat("a ", kind.name, " is unreadable at ", reading.status().message())};
  }
  const Doubt* doubt = doubts.About(reading.object());
  return doubt == nullptr ? std::nullopt : std::optional(Doubted(kind, *doubt));
}

}  // namespace kverdict::causes::drain
