// The files of this folder that are built into the program, by cmake/embed.cmake.
#pragma once

#include "absl/strings/string_view.h"

namespace kverdict::report::html {

struct Asset {
  absl::string_view text;
  absl::string_view sha256;  // As bytes.
};

extern const Asset kTemplate;  // page.xsl
extern const Asset kStyle;     // page.css
extern const Asset kScript;    // page.js

}  // namespace kverdict::report::html
