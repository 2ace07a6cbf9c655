// Which pools a check watches, or may watch.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "decisions/policy/core/facts.h"

namespace kverdict::policy {

Truth Meets(const Pool& pool, const Requirement& requirement);

// What one check sees.
struct Watch {
  std::vector<size_t> pools;  // Those that it surely watches.
  bool may_watch_others = false;
  const Pool* perhaps = nullptr;   // The first of those, unless that is an assumed one.
  bool may_watch_workers = false;  // Surely or not.
};

struct Coverage {
  std::vector<Watch> of_check;
  std::vector<std::vector<size_t>> watchers;  // For each pool, the checks that surely watch it.
  std::vector<bool> may_be_watched;           // For each pool.
  std::map<Scope, std::vector<size_t>> pools_in;
};

// A check costs as much as the pools that may meet the narrowest part of its scope and selector.
Coverage Match(const Manifests& manifests);

}  // namespace kverdict::policy
