#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "decisions/restrictions/core/amounts.h"
#include "decisions/restrictions/core/facts/vpa_facts.h"
#include "decisions/restrictions/core/ledger.h"
#include "decisions/restrictions/core/node_set.h"
#include "decisions/restrictions/core/pods/running_pod.h"
#include "decisions/restrictions/core/settings.h"
#include "decisions/restrictions/rules.h"
#include "kverdict/v1/restrictions.pb.h"

// The state that the steps work on: the request's values, parsed once, and the values in the
// making.
namespace kverdict::restrictions {

namespace rule = ::kverdict::rules::restrictions;

// With no more than this, a pod's totals fit an int64.
inline constexpr int kMaxContainers = 1000;

// How many objects are held against each container for one bound. Further, looser ones cannot
// change the answer, and listing them would make it grow as containers times objects.
inline constexpr size_t kMaxListedPerBound = 8;

// How many objects a response lists beyond the first against each container's value.
inline constexpr int kMaxFurtherListed = 64;

// For what a request has only a few of, which then take no allocation.
template <typename T>
using Few = absl::InlinedVector<T, 4>;

struct Container {
  const v1::WorkloadContainer* facts = nullptr;
  int template_index = 0;  // In `initContainers` or `containers`.

  Values current;
  Values original;     // Where unset, the current value stands in.
  Values given;        // The request's `recommended`, as it is.
  Values recommended;  // `current` overlaid with the recommendation.
  Values values;       // What the steps so far allow; in the end, the effective values.
  Values permitted;    // `values` as step 8 first left them.
  bool frozen = false;

  // A limit of 0 limits nothing, but admission sees it as set.
  PerResource<bool> zero_limit = {};

  PerResource<Amount> usage;
  Amount peak_memory;
  PerResource<Amount> vpa_min;
  PerResource<Amount> vpa_max;
  PerField<int> increases_today = {};
  PerField<int> increases_this_week = {};
  std::unique_ptr<SizeSettings> own_settings;  // Null without a layer of its own.

  const std::string& name() const { return facts->name(); }
  bool injected() const { return facts->injected(); }
  bool in_pod() const { return !facts->not_found(); }
  bool is_plain_init() const { return facts->role() == v1::CONTAINER_ROLE_INIT; }
  bool is_native_sidecar() const { return facts->role() == v1::CONTAINER_ROLE_SIDECAR; }
  bool in_init_list() const { return is_plain_init() || is_native_sidecar(); }
  bool in_template() const { return !injected() || facts->placeholder(); }

  bool Changed(Resource resource) const {
    return values[RequestOf(resource)] != current[RequestOf(resource)] ||
           values[LimitOf(resource)] != current[LimitOf(resource)];
  }
  void Keep(Resource resource) {
    values[RequestOf(resource)] = current[RequestOf(resource)];
    values[LimitOf(resource)] = current[LimitOf(resource)];
  }
};

// What one LimitRange item demands of one resource.
struct Range {
  absl::string_view origin;
  Amount min;
  Amount max;
  Amount milli_ratio;
};

struct Quota {
  absl::string_view origin;
  Field field = kCpuRequest;
  int64_t hard = 0;
  Amount used;
  int64_t claimed = 0;
  const v1::QuotaEntry* facts = nullptr;
};

// A quota on something that no patch changes, of which the pod takes `per_pod`, above 0.
struct OtherQuota {
  const v1::OtherQuotaEntry* facts = nullptr;
  int64_t hard = 0;
  int64_t used = 0;
  int64_t per_pod = 0;
};

// What the LimitRanges say of one resource other than cpu and memory.
struct OtherRanges {
  std::vector<Range> of_container;
  std::vector<Range> of_pod;
  Amount default_request;
  Amount default_limit;
};

struct HpaTarget {
  const v1::HpaTarget* facts = nullptr;
  Resource resource = kCpu;
  Amount usage;
  int64_t milli_tolerance = 100;  // The default of Kubernetes.
};

struct Evaluation {
  Evaluation(const v1::ExplainRestrictionsRequest& facts, v1::ExplainRestrictionsResponse& response)
      : request(facts), ledger(response) {}

  const v1::ExplainRestrictionsRequest& request;
  Ledger ledger;
  absl::Time now;
  Settings settings;
  bool automated = false;  // Decided by step 1.

  Few<Container> containers;  // In the request's order.
  Few<Container*> containers_by_name;
  PerResource<Amount> overhead;
  absl::Time last_increase = absl::InfinitePast();
  absl::Time last_decrease = absl::InfinitePast();

  Values defaults;  // From the LimitRanges.
  PerField<absl::string_view> default_origins;
  std::map<absl::string_view, OtherRanges> other_ranges;
  PerResource<std::vector<Range>> container_ranges;
  PerResource<std::vector<Range>> pod_ranges;
  Few<Quota> quotas;
  std::vector<OtherQuota> other_quotas;
  // The origins of the objects that do not let a container go without a CPU limit.
  std::vector<absl::string_view> ranges_needing_cpu_limit;
  std::vector<absl::string_view> quotas_needing_cpu_limit;
  NodeSet own_nodes;
  const NodeSet* nodes = &own_nodes;
  std::vector<HpaTarget> hpa_targets;
  std::vector<RunningPod> own_pods;
  absl::Span<const RunningPod> pods;  // Sorted by name.
  const VpaFacts* vpa = nullptr;      // Only a dump has them.

  int further_listed = 0;

  // Whether to list one more object against a value that another already holds.
  bool MayListFurther() { return further_listed++ < kMaxFurtherListed; }

  bool Is(v1::WorkloadKind kind) const { return request.kind() == kind; }
  bool RunsJobs() const { return Is(v1::WORKLOAD_KIND_JOB) || Is(v1::WORKLOAD_KIND_CRON_JOB); }

  // A VPA that gives the values is named by their origin, so a caller need not say it twice.
  const std::string& VpaOrigin() const {
    const std::string& of_values = request.recommendation_origin();
    const bool implied =
        request.vpa_origin().empty() && absl::StartsWith(of_values, "VerticalPodAutoscaler/");
    return implied ? of_values : request.vpa_origin();
  }

  const SizeSettings& SettingsOf(const Container& container) const {
    return container.own_settings ? *container.own_settings : settings.sizes;
  }

  // Null if there is none of that name.
  Container* FindContainer(absl::string_view name) const {
    const auto found = std::partition_point(
        containers_by_name.begin(), containers_by_name.end(),
        [name](const Container* container) { return container->name() < name; });
    return found != containers_by_name.end() && (*found)->name() == name ? *found : nullptr;
  }
};

}  // namespace kverdict::restrictions
