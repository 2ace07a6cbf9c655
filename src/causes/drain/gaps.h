// The ways in which evidence falls short, each as a Gap. `kind` must be one of the constants.
#pragma once

#include <optional>

#include "absl/strings/string_view.h"
#include "causes/drain/facts.h"
#include "objects/doubt/doubts.h"
#include "objects/field.h"
#include "objects/object.h"

namespace kverdict::causes::drain {

Gap NoneOf(const kube::Kind& kind);
Gap Lacking(const kube::Kind& kind, absl::string_view name);
Gap Masked(const kube::Kind& kind, const kube::Object& object);
Gap Doubted(const kube::Kind& kind, const Doubt& doubt);

// Nothing unless a doubt says that objects of the kind may be missing there.
std::optional<Gap> MayLack(const kube::Doubts& doubts, const kube::Kind& kind,
                           absl::string_view namespace_name = "");

// Nothing if the object was read without fault, and is not in doubt.
std::optional<Gap> Unreliable(const kube::Doubts& doubts, const kube::Kind& kind,
                              const kube::Reading& reading);

}  // namespace kverdict::causes::drain
