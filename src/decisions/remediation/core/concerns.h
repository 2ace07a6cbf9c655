#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "decisions/remediation/core/health.h"
#include "kverdict/v1/remediation.pb.h"
#include "values/finding.h"

namespace kverdict::remediation {

// Gathers the findings that are about machines, so that each is reported once for all of them.
class Concerns {
 public:
  explicit Concerns(const Context& context) : context_(context) {}

  // The machine must outlive this.
  void Note(const v1::RemediationMachine& machine, const Judgement& judgement);
  void Report(Findings& findings) const;

 private:
  using Names = std::vector<absl::string_view>;

  const Context& context_;
  Names suspended_;
  Names skipped_;
  Names ownerless_;
  Names start_unknown_;
};

}  // namespace kverdict::remediation
