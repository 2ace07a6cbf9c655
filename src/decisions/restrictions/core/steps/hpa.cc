// The guard of step 8 that keeps a lower request from making a HorizontalPodAutoscaler add pods:
// it divides usage by requests.

#include <string>
#include <utility>

#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "decisions/restrictions/core/pod.h"
#include "decisions/restrictions/core/wording.h"

namespace kverdict::restrictions {
namespace {

// The containers whose sums a target divides.
struct Group {
  Resource resource = kCpu;
  bool all_have_requests = true;
  int64_t old_requests = 0;
  int64_t new_requests = 0;
  int64_t usage = 0;
  const Container* without_usage = nullptr;
  // The sidecar that uses the most of its request, and those two amounts.
  const Container* busiest_sidecar = nullptr;
  absl::int128 sidecar_usage = 0;
  absl::int128 sidecar_request = 1;

  void Add(const Container& container) {
    const Amount request = container.values[RequestOf(resource)];
    const Amount used = container.usage[resource];
    all_have_requests &= request.has_value();
    old_requests += container.current[RequestOf(resource)].value_or(0);
    new_requests += request.value_or(0);
    usage += used.value_or(0);
    if (!used && without_usage == nullptr) without_usage = &container;
    const bool sidecar = container.injected() || container.is_native_sidecar();
    if (sidecar && used.value_or(0) * sidecar_request > sidecar_usage * request.value_or(0)) {
      busiest_sidecar = &container;
      sidecar_usage = used.value_or(0);
      sidecar_request = request.value_or(0);
    }
  }

  // No request is ever lowered to 0, so an exposed group can be divided by.
  bool Exposed() const { return all_have_requests && new_requests < old_requests; }
};

Group WholePod(const Evaluation& run, Resource resource) {
  Group group = {.resource = resource};
  for (const Container& container : run.containers) {
    if (container.in_pod() && !container.is_plain_init()) group.Add(container);
  }
  return group;
}

// `only` is the container that the target names, or null.
void CheckTarget(PodRound& round, const HpaTarget& target, const Group& group, Container* only) {
  if (!group.Exposed()) return;
  const int64_t percent = target.facts->percent();
  const auto keep = [&](const Rule& rule, absl::string_view finding) {
    const std::string& origin = target.facts->origin();
    round.Keep(target.resource,
               {.rule = rule,
                .threshold = absl::StrCat(percent),
                .origin = origin,
                .message = absl::StrCat(OriginOr(origin, "A HorizontalPodAutoscaler"),
                                        " adds pods above ", percent, "% ", NameOf(target.resource),
                                        " utilisation, and ", finding)},
               only);
  };
  if (group.without_usage != nullptr && !target.usage) {
    keep(rule::kHpaUsageUnknown,
         absl::StrCat("the usage of ", NameOf(*group.without_usage), " is unknown"));
    return;
  }
  const int64_t usage = group.without_usage == nullptr ? group.usage : target.usage.value_or(0);
  const absl::int128 utilisation = absl::int128(usage) * 100 / group.new_requests;
  if (utilisation * 1000 <= absl::int128(percent) * (1000 + target.milli_tolerance)) return;

  const std::string finding = absl::StrFormat("it would see %d%%", utilisation);
  if (only == nullptr && group.sidecar_usage * 100 > percent * group.sidecar_request) {
    const Container& sidecar = *group.busiest_sidecar;
    const Field request = RequestOf(target.resource);
    keep(rule::kHpaSidecar,
         absl::StrCat(finding, " with sidecar ", NameOf(sidecar), " using ",
                      ValueText(request, sidecar.usage[target.resource]), " against a request of ",
                      ValueText(request, sidecar.values[request])));
  } else {
    keep(rule::kHpaUtilization, finding);
  }
}

}  // namespace

void CheckHpaTargets(Evaluation& run, PodRound& round) {
  if (run.hpa_targets.empty()) return;
  const PerResource<Group> whole_pod = {WholePod(run, kCpu), WholePod(run, kMemory)};
  for (const HpaTarget& target : run.hpa_targets) {
    if (target.facts->container().empty()) {
      CheckTarget(round, target, whole_pod[target.resource], nullptr);
    } else if (Container* named = run.FindContainer(target.facts->container())) {
      Group group = {.resource = target.resource};
      group.Add(*named);
      CheckTarget(round, target, group, named);
    }
  }
}

}  // namespace kverdict::restrictions
