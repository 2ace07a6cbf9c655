#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "causes/owner/facts.h"
#include "values/finding.h"
#include "values/rule.h"

namespace kverdict::causes::owner {

enum class Outcome : uint8_t { kReplace, kWait, kStuck, kUnknown };

// What one row of the rules says about a marked Machine.
struct Verdict {
  const Rule* rule = nullptr;
  Outcome outcome = Outcome::kUnknown;
  std::string cause = {};         // Sentences that name the owner, without the last full stop.
  std::vector<Ref> related = {};  // What holds the Machine, most important first.
  std::vector<v1::Command> commands = {};
  std::string remedy = {};  // Empty for the catalogue's.
};

// The Machine in question, and what every row may ask about.
struct Case {
  const Peer& machine;
  const Owner& owner;
  const Cluster& cluster;
  absl::Time now;
};

Verdict Unobserved(const Owner& owner, const Gap& gap);

// The label cluster.x-k8s.io/provider of each owner's controller.
inline constexpr absl::string_view kCoreProvider = "cluster-api";
inline constexpr absl::string_view kKubeadmProvider = "control-plane-kubeadm";

// The outcome is unknown if the Machine's own condition shows that its owner has not acted.
Verdict Replace(const Case& in, absl::string_view provider);
v1::Command FindController(absl::string_view provider);

// Adds the verdict's finding. `owner` is null if the Machine has none.
void Report(Verdict verdict, const Peer& machine, Ref owner, absl::Time now, Findings& findings);

// As NameSome, in constant time.
std::string Names(absl::Span<const Ref> machines);

// The first few, which Names names.
std::vector<Ref> Some(absl::Span<const Ref> machines);

v1::Command Describe(Ref object);

}  // namespace kverdict::causes::owner
