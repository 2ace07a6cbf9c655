#pragma once

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "causes/drain/facts.h"
#include "values/rule.h"

namespace kverdict::causes::drain {

// How long past its grace period a Pod on an unreachable Node is waited for.
inline constexpr absl::Duration kUnreachableWait = absl::Seconds(2);

// A Pod that has not left, and why.
struct Hold {
  const Rule* rule = nullptr;
  const Pod* pod = nullptr;
  Treatment treatment;
};

// It points into the facts. With nothing in it, the step is clear.
struct Verdict {
  // A rule about the Machine as a whole, with a clause that says why. It stands alone.
  const Rule* rule = nullptr;
  std::string clause = {};
  const kube::Object* about = nullptr;

  std::vector<Hold> holds = {};  // In the Pods' order.
  std::vector<const Volume*> volumes = {};
  std::vector<Gap> gaps = {};  // At most one of a kind.
};

// The tables of docs/reference/drains.md.
Verdict Judge(const Facts& facts);

}  // namespace kverdict::causes::drain
