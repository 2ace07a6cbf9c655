// An Insights archive leaves out the kinds of its objects, so their places have to tell them.
#pragma once

#include "absl/strings/string_view.h"
#include "input/files.h"
#include "kverdict/objects.h"

namespace kverdict::cli {

// Sets the kind that the file's place implies, or that nothing reads what lies there.
void AddInsightsPlace(const File& file, DocumentOrigin& origin);

// Whether it is one value of a ConfigMap, which can be any text and is never an object.
bool IsInsightsConfigValue(const File& file);

}  // namespace kverdict::cli
