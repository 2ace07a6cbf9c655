#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "decisions/restrictions/core/amounts.h"
#include "kverdict/v1/restrictions.pb.h"
#include "values/sizing/weekly_window.h"

// The configuration after its layers are merged. Defaults are not filled in: they differ between
// automation and advice, and each belongs to its rule.
namespace kverdict::restrictions {

template <typename T>
struct Setting {
  std::optional<T> value;
  const v1::AutomationConfig* layer = nullptr;  // The highest that sets it.

  void Set(T new_value, const v1::AutomationConfig& from) {
    value = std::move(new_value);
    layer = &from;
  }
  T Or(T fallback) const { return value.value_or(fallback); }
  absl::string_view origin() const {
    return layer == nullptr ? absl::string_view() : layer->origin();
  }
};

struct FieldSettings {
  Setting<bool> increase_enabled;
  Setting<bool> decrease_enabled;
  Setting<int64_t> minimum;
  Setting<int64_t> maximum;
  Setting<int32_t> daily_increases;
  Setting<int32_t> weekly_increases;
};

// What a container's own layer may override.
struct SizeSettings {
  PerField<FieldSettings> fields;
  Setting<bool> keep_cpu_limit;
};

struct Settings {
  const v1::AutomationConfig* cluster_layer = nullptr;  // Holds the kill switch.
  Setting<bool> enabled;
  Setting<const v1::AutomationSettings::LabelSelectors*> selectors;
  Setting<bool> pause_during_rollout;
  Setting<bool> decrease_only_under_quota;
  Setting<bool> in_place;
  Setting<absl::Duration> decrease_interval;
  Setting<absl::Duration> increase_interval;
  Setting<WeeklyWindow> window;
  Setting<v1::ResiliencyRisk> window_bypass_risk;
  Setting<double> min_waste_usd;
  SizeSettings sizes;
};

// How a configuration spells a risk.
constexpr absl::string_view RiskName(v1::ResiliencyRisk risk) {
  if (risk == v1::RESILIENCY_RISK_HIGH) return "High";
  if (risk == v1::RESILIENCY_RISK_MEDIUM) return "Medium";
  return risk == v1::RESILIENCY_RISK_LOW ? "Low" : "None";
}

}  // namespace kverdict::restrictions
