#include "decisions/restrictions/reader/pods/usage.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/numeric/int128.h"
#include "decisions/restrictions/reader/fields.h"
#include "objects/field.h"
#include "values/quantity.h"

namespace kverdict::kube::restrictions {
namespace {

class Mean {
 public:
  void Add(std::optional<int64_t> value) {
    if (!value) return;
    sum_ += *value;
    ++count_;
  }

  // Rounded up. Nothing if there were no values.
  std::optional<int64_t> value() const {
    if (count_ == 0) return std::nullopt;
    return static_cast<int64_t>((sum_ + count_ - 1) / count_);
  }

 private:
  absl::int128 sum_ = 0;
  int64_t count_ = 0;
};

struct Amounts {
  v1::CpuAndMemory Text() const {
    v1::CpuAndMemory text;
    if (cpu) text.set_cpu(QuantityText(*cpu, Scale::kMilli));
    if (memory) text.set_memory(QuantityText(*memory, Scale::kOne));
    return text;
  }

  std::optional<int64_t> cpu;
  std::optional<int64_t> memory;
};

// Unknown if either is.
std::optional<int64_t> Sum(std::optional<int64_t> a, std::optional<int64_t> b) {
  return a && b ? std::optional(std::min(*a + *b, kMaxQuantity)) : std::nullopt;
}

}  // namespace

absl::StatusOr<Usage> Usage::Read(Objects pod_metrics) {
  struct Means {
    Mean cpu;
    Mean memory;
    std::optional<int64_t> peak_memory;
  };
  absl::flat_hash_map<absl::string_view, Means> by_container;
  for (const Object* metrics : pod_metrics) {
    Reading reading(*metrics);
    for (const Field& container : reading.root()["containers"].Items()) {
      Means& means = by_container[ReadName(container["name"])];
      means.cpu.Add(ReadCount(container["usage"]["cpu"], Scale::kMilli));
      const std::optional<int64_t> memory = ReadCount(container["usage"]["memory"], Scale::kOne);
      means.memory.Add(memory);
      means.peak_memory = std::max(means.peak_memory, memory);
    }
    if (!reading.ok()) return reading.status();
  }
  Usage usage;
  Amounts total{0, 0};
  for (const auto& [name, means] : by_container) {
    const Amounts own{means.cpu.value(), means.memory.value()};
    usage.by_container_[name] = own.Text();
    if (means.peak_memory) usage.peak_memory_[name] = QuantityText(*means.peak_memory, Scale::kOne);
    total = {Sum(total.cpu, own.cpu), Sum(total.memory, own.memory)};
  }
  usage.whole_pod_ = total.Text();
  return usage;
}

void Usage::AddTo(Draft& draft) const {
  for (v1::WorkloadContainer& container : *draft.request().mutable_containers()) {
    const auto peak = peak_memory_.find(container.name());
    if (peak != peak_memory_.end()) container.set_peak_memory(peak->second);
  }
  const bool all_in_the_pod = std::ranges::all_of(by_container_, [&](const auto& measured) {
    const v1::WorkloadContainer* container = draft.FindContainer(measured.first);
    return container != nullptr && !container->not_found();
  });
  // A sidecar that only the metrics show still counts for the HPA. To take just the usage of the
  // containers that we know could permit a change that makes it add pods.
  if (all_in_the_pod) {
    AddToContainers(draft.request());
  } else {
    AddToTargets(draft.request());
  }
}

void Usage::AddToContainers(v1::ExplainRestrictionsRequest& request) const {
  for (v1::WorkloadContainer& container : *request.mutable_containers()) {
    const auto measured = by_container_.find(container.name());
    if (measured == by_container_.end()) continue;
    v1::CpuAndMemory& own = *container.mutable_usage();
    if (own.cpu().empty()) own.set_cpu(measured->second.cpu());
    if (own.memory().empty()) own.set_memory(measured->second.memory());
  }
}

void Usage::AddToTargets(v1::ExplainRestrictionsRequest& request) const {
  for (v1::HpaTarget& target : *request.mutable_hpa_targets()) {
    const auto measured = by_container_.find(target.container());
    if (!target.container().empty() && measured == by_container_.end()) continue;
    const v1::CpuAndMemory& usage = target.container().empty() ? whole_pod_ : measured->second;
    const std::string& text = target.resource() == v1::RESOURCE_CPU ? usage.cpu() : usage.memory();
    if (!text.empty()) target.set_usage(text);
  }
}

}  // namespace kverdict::kube::restrictions
