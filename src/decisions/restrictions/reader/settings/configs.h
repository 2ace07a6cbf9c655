#pragma once

#include <string>
#include <tuple>

#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "decisions/restrictions/reader/draft.h"
#include "decisions/restrictions/reader/settings/settings.h"
#include "decisions/restrictions/reader/subjects.h"
#include "objects/index.h"

namespace kverdict::kube::restrictions {

// The automation configurations of a dump. Each layer is read once, when a subject first needs it.
class Configs {
 public:
  explicit Configs(const Index& index) : index_(index) {}

  // Adds the layers that apply to the subject and to the draft's containers, lowest first.
  // The draft must not outlive this.
  absl::Status AddTo(const Subject& subject, Draft& draft);

 private:
  absl::Status AddLayer(Objects configs, v1::AutomationLevel level, absl::string_view name,
                        Draft& draft);

  const Index& index_;
  absl::node_hash_map<std::tuple<const Object*, v1::AutomationLevel, std::string>, Layer> layers_;
};

// Whether these layers enable automation without the one that holds the cluster's kill switch.
bool LacksKillSwitch(const v1::ExplainRestrictionsRequest& request);

}  // namespace kverdict::kube::restrictions
