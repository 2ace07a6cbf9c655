#include "causes/drain/budgets.h"

#include <algorithm>
#include <utility>

#include "causes/drain/gaps.h"
#include "causes/drain/kinds.h"
#include "causes/quote.h"
#include "objects/field.h"
#include "objects/string_fields.h"
#include "values/interruption.h"

namespace kverdict::causes::drain {
namespace {

using kube::Field;
using kube::Object;

Budget ReadBudget(kube::Reading& reading) {
  const Field root = reading.root();
  const Field spec = root["spec"];
  const Field status = root["status"];
  Budget budget;
  budget.object = &reading.object();
  budget.min_available = spec["minAvailable"].StringOrNumber();
  budget.max_unavailable = spec["maxUnavailable"].StringOrNumber();
  budget.always_allows_unready = spec["unhealthyPodEvictionPolicy"].String() == "AlwaysAllow";
  budget.has_status = status.IsObject();
  budget.status_lags = status["observedGeneration"].Int64().value_or(0) <
                       root["metadata"]["generation"].Int64().value_or(0);
  const Field condition = status["conditions"].ItemWith("type", "DisruptionAllowed");
  if (condition["reason"].String() == "SyncFailed") {
    budget.sync_failure = condition["message"].String();
  }
  if (const Field disrupted = status["disruptedPods"]; disrupted.IsObject()) {
    budget.unconfirmed_evictions = disrupted.json().children().size();
  }
  budget.allowed = status["disruptionsAllowed"].Int32().value_or(0);
  budget.healthy = status["currentHealthy"].Int32().value_or(0);
  budget.desired = status["desiredHealthy"].Int32().value_or(0);
  budget.expected = status["expectedPods"].Int32().value_or(0);
  return budget;
}

bool IsHealthy(const Object* pod) {
  const auto conditions = pod->json["status"]["conditions"].children();
  const auto says_ready = [](const kube::Json& condition) {
    return TextOf(condition["type"]) == "Ready" && TextOf(condition["status"]) == "True";
  };
  return std::any_of(conditions.begin(), conditions.end(), says_ready) &&
         !TimeOf(pod->json["metadata"]["deletionTimestamp"]);
}

}  // namespace

Budgets::Budgets(kube::Objects budgets, kube::Objects pods, const kube::Doubts& doubts)
    : pods_(pods) {
  for (const Object* budget : budgets) Read(*budget, doubts);
  if (!entries_.empty()) Match();
}

void Budgets::Read(const Object& object, const kube::Doubts& doubts) {
  kube::Reading reading(object);
  const Field written = reading.root()["spec"]["selector"];
  kube::Selector selector = kube::Selector::Read(written);
  std::optional<Gap> gap = Unreliable(doubts, kBudget, reading);
  if (!gap && selector.masked()) gap = Masked(kBudget, object);
  if (gap) {
    if (!unreadable_selector_) unreadable_selector_ = std::move(gap);
    return;
  }
  for (const kube::Json& label : written.json()["matchLabels"].children()) {
    selected_keys_.insert(label.key());
  }
  for (const kube::Json& expression : written.json()["matchExpressions"].children()) {
    selected_keys_.insert(expression["key"].text());
  }

  Entry& entry = entries_.emplace_back();
  if (written.present()) entry.selector = std::move(selector);
  // In policy/v1beta1 an empty selector means the opposite.
  kube::RequireApiVersion(reading, "apiVersion", object.api_version, {"policy/v1"});
  entry.budget = ReadBudget(reading);
  entry.unreadable = Unreliable(doubts, kBudget, reading);
  entry_of_[&entry.budget] = &entry;
}

void Budgets::Match() {
  std::vector<const Object*> wanting(pods_.begin(), pods_.end());
  kube::LabelIndex index(wanting);
  size_t needless_matches = 0;
  for (const Entry& entry : entries_) {
    if (!entry.selector) continue;
    const std::vector<const Object*> selected = index.Select(*entry.selector);
    const auto* unreadable = entry.unreadable ? &*entry.unreadable : nullptr;
    if (Interrupted(selected.size())) return;
    for (const Object* pod : selected) {
      Cover& cover = covers_[pod];
      if (unreadable != nullptr) {
        cover.unreadable = unreadable;
      } else if (cover.budgets.size() < kMaxNamed) {
        cover.budgets.push_back(&entry.budget);
      } else {
        ++needless_matches;
      }
    }
    // Pods with enough budgets drop out, or budgets that all select them would multiply.
    if (needless_matches > wanting.size()) {
      std::erase_if(wanting,
                    [&](const Object* pod) { return covers_[pod].budgets.size() == kMaxNamed; });
      index = kube::LabelIndex(wanting);
      needless_matches = 0;
    }
  }
}

bool Budgets::HasMaskedLabel(const Object& pod) const {
  if (selected_keys_.empty()) return false;
  const auto labels = pod.json["metadata"]["labels"].children();
  return std::any_of(labels.begin(), labels.end(), [&](const kube::Json& label) {
    return kube::IsMasked(selected_keys_.contains(label.key()) ? label.text() : label.key());
  });
}

Cover Budgets::CoverOf(const Object& pod) {
  if (HasMaskedLabel(pod)) return {{}, &masked_pods_.emplace_back(Masked(kPod, pod))};
  const auto found = covers_.find(&pod);
  Cover cover = found == covers_.end() ? Cover() : found->second;
  if (unreadable_selector_) cover.unreadable = &*unreadable_selector_;
  return cover;
}

kube::Objects Budgets::UnhealthyUnder(const Budget& budget) {
  Entry& entry = *entry_of_.at(&budget);
  if (!entry.selector) return {};
  if (!unhealthy_pods_) {
    std::vector<const Object*> pods(pods_.begin(), pods_.end());
    std::erase_if(pods, IsHealthy);
    unhealthy_pods_.emplace(pods);
  }
  if (!entry.unhealthy) entry.unhealthy = unhealthy_pods_->Select(*entry.selector);
  return *entry.unhealthy;
}

}  // namespace kverdict::causes::drain
