#pragma once

#include <string>

namespace kverdict {

// A sign that objects are missing from a dump, or that one cannot be relied on. An answer that it
// could change becomes advice; docs/evidence.md has the rules. All text is UTF-8.
struct Doubt {
  // What may be missing. An empty kind is any kind, and an empty namespace is all of them.
  std::string group = {};
  std::string kind = {};
  std::string namespace_name = {};
  // If set, the object of this name is there, but perhaps not as its cluster has it.
  std::string name = {};
  // A clause without a full stop: "nodes.json is one page of a longer list".
  std::string reason = {};
  // How to settle it, as a sentence.
  std::string remedy = {};
};

}  // namespace kverdict
