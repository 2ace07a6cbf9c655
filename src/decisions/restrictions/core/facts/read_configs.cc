// Validates the configuration layers and merges them, lowest first.

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/facts/read.h"
#include "decisions/restrictions/core/wording.h"
#include "values/finding.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::restrictions {
namespace {

using Layer = v1::AutomationConfig;
using Block = v1::AutomationSettings;

// Written for a number, this undoes what a lower layer set.
constexpr double kLifted = -1;
constexpr double kMaxBound = 1e6;

constexpr PerField<absl::string_view> kFieldPaths = {
    "restrictions.cpu_management.request", "restrictions.cpu_management.limit",
    "restrictions.memory_management.request", "restrictions.memory_management.limit"};
constexpr PerResource<absl::string_view> kMinimumNames = {"minimum_cores", "minimum_gib"};
constexpr PerResource<absl::string_view> kMaximumNames = {"maximum_cores", "maximum_gib"};

// Cores to millicores or GiB to whole MiB, with halves rounded up. Multiplying can leave a written
// half just short (1.0005 * 1000), so the number is compared with the half itself.
int64_t RoundBound(double number, Resource resource) {
  const double steps_in_one = resource == kCpu ? 1000 : 1024;
  double steps = std::floor(number * steps_in_one);
  if (number >= (steps + 0.5) / steps_in_one) ++steps;
  return std::max<int64_t>(1, static_cast<int64_t>(steps)) * (resource == kCpu ? 1 : kMebibyte);
}

// Applies one layer's keys over those of the layers below.
class Merger {
 public:
  explicit Merger(const Layer& layer) : layer_(layer), block_(layer.settings()) {}

  absl::Status MergeAll(Settings& out) const {
    KVERDICT_RETURN_IF_ERROR(MergeModes(out));
    KVERDICT_RETURN_IF_ERROR(MergeSelectors(out));
    KVERDICT_RETURN_IF_ERROR(Under("time_constraints", MergeTimes(out)));
    KVERDICT_RETURN_IF_ERROR(MergeWaste(out));
    return MergeSizes(out.sizes);
  }

  absl::Status MergeSizes(SizeSettings& out) const {
    const Block::CpuManagement& cpu = block_.restrictions().cpu_management();
    const Block::MemoryManagement& memory = block_.restrictions().memory_management();
    if (cpu.limit().has_keep_limit()) out.keep_cpu_limit.Set(cpu.limit().keep_limit(), layer_);
    KVERDICT_RETURN_IF_ERROR(
        Under(kFieldPaths[kCpuRequest], MergeCpuRequest(cpu.request(), out.fields[kCpuRequest])));
    KVERDICT_RETURN_IF_ERROR(Under(kFieldPaths[kMemoryRequest],
                                   MergeMemory(memory.request(), out.fields[kMemoryRequest])));
    return Under(kFieldPaths[kMemoryLimit],
                 MergeMemoryLimit(memory.limit(), out.fields[kMemoryLimit]));
  }

 private:
  absl::Status Choice(absl::string_view path, const std::string& text, absl::string_view yes,
                      absl::string_view no, Setting<bool>& out) const {
    if (text != yes && text != no) {
      return InvalidField(path, absl::StrCat(Quoted(text), " is unknown; write ", yes, " or ", no));
    }
    out.Set(text == yes, layer_);
    return absl::OkStatus();
  }

  absl::Status MergeModes(Settings& out) const {
    if (block_.has_automation_mode() && layer_.level() != v1::AUTOMATION_LEVEL_CLUSTER) {
      KVERDICT_RETURN_IF_ERROR(
          Choice("automation_mode", block_.automation_mode(), "Enabled", "Disabled", out.enabled));
    }
    if (block_.has_automation_strategy()) {
      out.in_place.Set(block_.automation_strategy() == "inPlace", layer_);
    }
    if (block_.has_during_rollout_in_progress()) {
      KVERDICT_RETURN_IF_ERROR(Choice("during_rollout_in_progress",
                                      block_.during_rollout_in_progress(), "pause", "merge",
                                      out.pause_during_rollout));
    }
    if (!block_.has_resource_quota_aware_automation()) return absl::OkStatus();
    return Choice("resource_quota_aware_automation", block_.resource_quota_aware_automation(),
                  "decreaseOnly", "full", out.decrease_only_under_quota);
  }

  absl::Status MergeSelectors(Settings& out) const {
    if (!block_.has_workload_label_selectors()) return absl::OkStatus();
    out.selectors.Set(&block_.workload_label_selectors(), layer_);
    return ReadEach("workload_label_selectors.selectors",
                    block_.workload_label_selectors().selectors(),
                    [](const Block::LabelSelector& selector) {
                      if (!selector.key().empty()) return absl::OkStatus();
                      return InvalidField("key", "required; give the label's key");
                    });
  }

  absl::Status Interval(absl::string_view path, absl::string_view text,
                        Setting<absl::Duration>& out) const {
    const absl::StatusOr<absl::Duration> interval = ParseGoDuration(text);
    if (!interval.ok()) return AtField(path, interval.status());
    out.Set(*interval, layer_);
    return absl::OkStatus();
  }

  absl::Status BypassRisk(const std::string& text, Setting<v1::ResiliencyRisk>& out) const {
    for (const v1::ResiliencyRisk risk : {v1::RESILIENCY_RISK_NONE, v1::RESILIENCY_RISK_LOW,
                                          v1::RESILIENCY_RISK_MEDIUM, v1::RESILIENCY_RISK_HIGH}) {
      if (text != RiskName(risk)) continue;
      out.Set(risk, layer_);
      return absl::OkStatus();
    }
    return InvalidField("maintenance_window_ignored_min_resiliency_level",
                        absl::StrCat(Quoted(text), " is unknown; write None, Low, Medium or High"));
  }

  absl::Status Window(const Block::MaintenanceWindow& week, Setting<WeeklyWindow>& out) const {
    struct Day {
      absl::string_view path;
      absl::Weekday weekday;
      bool listed;
      const Block::DayWindows& hours;
    };
    const std::array<Day, 7> days = {{
        {"monday.windows", absl::Weekday::monday, week.has_monday(), week.monday()},
        {"tuesday.windows", absl::Weekday::tuesday, week.has_tuesday(), week.tuesday()},
        {"wednesday.windows", absl::Weekday::wednesday, week.has_wednesday(), week.wednesday()},
        {"thursday.windows", absl::Weekday::thursday, week.has_thursday(), week.thursday()},
        {"friday.windows", absl::Weekday::friday, week.has_friday(), week.friday()},
        {"saturday.windows", absl::Weekday::saturday, week.has_saturday(), week.saturday()},
        {"sunday.windows", absl::Weekday::sunday, week.has_sunday(), week.sunday()},
    }};
    WeeklyWindow window;
    bool any_listed = false;
    for (const Day& day : days) {
      any_listed |= day.listed;
      KVERDICT_RETURN_IF_ERROR(ReadEach(day.path, day.hours.windows(), [&](const auto& range) {
        return window.Open(day.weekday, range);
      }));
    }
    if (any_listed) out.Set(std::move(window), layer_);
    return absl::OkStatus();
  }

  absl::Status MergeTimes(Settings& out) const {
    const Block::TimeConstraints& times = block_.time_constraints();
    if (times.has_waste_max_automation_frequency()) {
      KVERDICT_RETURN_IF_ERROR(Interval("waste_max_automation_frequency",
                                        times.waste_max_automation_frequency(),
                                        out.decrease_interval));
    }
    if (times.has_fix_resiliency_max_automation_frequency()) {
      KVERDICT_RETURN_IF_ERROR(Interval("fix_resiliency_max_automation_frequency",
                                        times.fix_resiliency_max_automation_frequency(),
                                        out.increase_interval));
    }
    if (times.has_maintenance_window_ignored_min_resiliency_level()) {
      KVERDICT_RETURN_IF_ERROR(BypassRisk(times.maintenance_window_ignored_min_resiliency_level(),
                                          out.window_bypass_risk));
    }
    if (!times.has_maintenance_window()) return absl::OkStatus();
    return Under("maintenance_window", Window(times.maintenance_window(), out.window));
  }

  absl::Status MergeWaste(Settings& out) const {
    if (!block_.restrictions().has_workload_min_waste_usd_per_month()) return absl::OkStatus();
    const double usd = block_.restrictions().workload_min_waste_usd_per_month();
    if (!std::isfinite(usd) || (usd < 0 && usd != kLifted)) {
      return InvalidField(
          "restrictions.workload_min_waste_usd_per_month",
          absl::StrCat(NumberText(usd), " is not an amount; give 0 or more, or -1"));
    }
    out.min_waste_usd.Set(usd, layer_);
    return absl::OkStatus();
  }

  absl::Status Bound(absl::string_view path, double number, Resource resource,
                     Setting<int64_t>& out) const {
    if (number == kLifted) {
      out = {};
    } else if (number > 0 && number <= kMaxBound) {
      out.Set(RoundBound(number, resource), layer_);
    } else {
      return InvalidField(path, absl::StrCat(NumberText(number),
                                             " is out of range; give more than 0 and at most "
                                             "1000000, or -1 for no bound"));
    }
    return absl::OkStatus();
  }

  absl::Status Caps(const Block::IncreaseCaps& caps, FieldSettings& out) const {
    if (caps.has_daily()) out.daily_increases.Set(caps.daily(), layer_);
    if (caps.has_weekly()) out.weekly_increases.Set(caps.weekly(), layer_);
    KVERDICT_RETURN_IF_ERROR(CheckNotNegative("daily", caps.daily()));
    return CheckNotNegative("weekly", caps.weekly());
  }

  template <typename Keys>
  void Directions(const Keys& keys, FieldSettings& out) const {
    if (keys.has_increase_enabled()) out.increase_enabled.Set(keys.increase_enabled(), layer_);
    if (keys.has_decrease_enabled()) out.decrease_enabled.Set(keys.decrease_enabled(), layer_);
  }

  absl::Status MergeCpuRequest(const Block::CpuRequest& keys, FieldSettings& out) const {
    Directions(keys, out);
    if (keys.has_minimum_cores()) {
      KVERDICT_RETURN_IF_ERROR(Bound(kMinimumNames[kCpu], keys.minimum_cores(), kCpu, out.minimum));
    }
    if (keys.has_maximum_cores()) {
      KVERDICT_RETURN_IF_ERROR(Bound(kMaximumNames[kCpu], keys.maximum_cores(), kCpu, out.maximum));
    }
    return Under("cpu_runaway_detection.max_cpu_request_increase_iterations",
                 Caps(keys.cpu_runaway_detection().max_cpu_request_increase_iterations(), out));
  }

  template <typename Keys>
  absl::Status MergeMemory(const Keys& keys, FieldSettings& out) const {
    Directions(keys, out);
    if (keys.has_minimum_gib()) {
      KVERDICT_RETURN_IF_ERROR(
          Bound(kMinimumNames[kMemory], keys.minimum_gib(), kMemory, out.minimum));
    }
    if (!keys.has_maximum_gib()) return absl::OkStatus();
    return Bound(kMaximumNames[kMemory], keys.maximum_gib(), kMemory, out.maximum);
  }

  absl::Status MergeMemoryLimit(const Block::MemoryLimit& keys, FieldSettings& out) const {
    KVERDICT_RETURN_IF_ERROR(MergeMemory(keys, out));
    return Under("memory_leak_detection.max_memory_increase_iterations",
                 Caps(keys.memory_leak_detection().max_memory_increase_iterations(), out));
  }

  const Layer& layer_;
  const Block& block_;
};

// Puts an error in `layer`'s settings at their place in the request.
absl::Status InLayer(const Evaluation& run, const Layer* layer, absl::Status status) {
  if (status.ok()) return status;
  int index = 0;
  while (&run.request.configs(index) != layer) ++index;
  return UnderItem("configs", index, Under("settings", status));
}

// The layers that apply to the whole workload, by level.
using Stack = std::array<const Layer*, v1::AUTOMATION_LEVEL_CONTAINER>;

absl::Status StackLayers(const Evaluation& run, Stack& stack) {
  absl::flat_hash_set<absl::string_view> containers;
  return ReadEach("configs", run.request.configs(), [&](const Layer& layer) {
    const v1::AutomationLevel level = layer.level();
    if (level == v1::AUTOMATION_LEVEL_UNSPECIFIED || !v1::AutomationLevel_IsValid(level)) {
      return BadEnum("level", level, "the layer's, such as AUTOMATION_LEVEL_CLUSTER");
    }
    KVERDICT_RETURN_IF_ERROR(CheckNameLength("origin", layer.origin()));
    const bool for_container = level == v1::AUTOMATION_LEVEL_CONTAINER;
    if (for_container == layer.container().empty()) {
      return InvalidField("container", "give it with AUTOMATION_LEVEL_CONTAINER, and only then");
    }
    const bool first = for_container ? containers.insert(layer.container()).second
                                     : std::exchange(stack[level], &layer) == nullptr;
    if (first) return absl::OkStatus();
    return InvalidField(
        "level", absl::StrCat(v1::AutomationLevel_Name(level), " is repeated; give a layer once"));
  });
}

absl::Status MergeContainerLayers(Evaluation& run) {
  for (const Layer& layer : run.request.configs()) {
    if (layer.level() != v1::AUTOMATION_LEVEL_CONTAINER) continue;
    auto sizes = std::make_unique<SizeSettings>(run.settings.sizes);
    KVERDICT_RETURN_IF_ERROR(InLayer(run, &layer, Merger(layer).MergeSizes(*sizes)));
    if (Container* container = run.FindContainer(layer.container())) {
      container->own_settings = std::move(sizes);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckBoundsAgree(const Evaluation& run, const SizeSettings& sizes) {
  for (const Field field : kFields) {
    const Setting<int64_t>& minimum = sizes.fields[field].minimum;
    const Setting<int64_t>& maximum = sizes.fields[field].maximum;
    if (!minimum.value || !maximum.value || *minimum.value <= *maximum.value) continue;
    const Resource resource = ResourceOf(field);
    return InLayer(
        run, minimum.layer,
        InvalidField(absl::StrCat(kFieldPaths[field], ".", kMinimumNames[resource]),
                     absl::StrCat(AmountText(resource, minimum.value), " is above the maximum of ",
                                  AmountText(resource, maximum.value), SourceOf(maximum),
                                  "; lower the minimum or raise the maximum")));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadConfigs(Evaluation& run) {
  Stack stack = {};
  KVERDICT_RETURN_IF_ERROR(StackLayers(run, stack));
  for (const Layer* layer : stack) {
    if (layer == nullptr) continue;
    KVERDICT_RETURN_IF_ERROR(InLayer(run, layer, Merger(*layer).MergeAll(run.settings)));
  }
  KVERDICT_RETURN_IF_ERROR(MergeContainerLayers(run));
  for (const Container& container : run.containers) {
    KVERDICT_RETURN_IF_ERROR(CheckBoundsAgree(run, run.SettingsOf(container)));
  }
  run.settings.cluster_layer = stack[v1::AUTOMATION_LEVEL_CLUSTER];
  if (run.settings.enabled.Or(false) && run.settings.cluster_layer == nullptr) {
    return MissingEvidence(
        "automation is enabled, but the ClusterAutomationConfig (AUTOMATION_LEVEL_CLUSTER), which "
        "holds the kill switch, is missing",
        {MakeCommand("kubectl get clusterautomationconfigs.perfectscale.io -o yaml")});
  }
  return absl::OkStatus();
}

}  // namespace kverdict::restrictions
