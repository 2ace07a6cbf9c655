// Reads the containers, and works out their current and recommended values.

#include <algorithm>
#include <cmath>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "decisions/restrictions/core/facts/read.h"
#include "decisions/restrictions/core/proposal.h"
#include "decisions/restrictions/core/wording.h"
#include "values/text.h"

namespace kverdict::restrictions {
namespace {

constexpr PerField<absl::string_view> kValueNames = {"cpu_request", "cpu_limit", "memory_request",
                                                     "memory_limit"};

absl::Status CheckIdentity(const v1::WorkloadContainer& facts) {
  if (facts.name().empty()) return InvalidField("name", "required; give the container's name");
  KVERDICT_RETURN_IF_ERROR(CheckNameLength("name", facts.name()));
  if (!v1::ContainerRole_IsValid(facts.role())) {
    return BadEnum("role", facts.role(), "CONTAINER_ROLE_ORDINARY, _INIT or _SIDECAR");
  }
  if (facts.placeholder() && !facts.injected()) {
    return InvalidField("placeholder", "only an injected container has one; set injected too");
  }
  if (facts.not_found() && (!facts.injected() || facts.has_resources())) {
    return InvalidField("not_found", "give it with injected, and without resources");
  }
  return absl::OkStatus();
}

// Fills in what is unset as the API server does for a new pod.
absl::Status ReadCurrent(const Values& defaults, Container& container) {
  const v1::WorkloadContainer::Resources& resources = container.facts->resources();
  Values& current = container.current;
  for (const Field field : kFields) {
    const auto& written = IsLimit(field) ? resources.limits() : resources.requests();
    const Resource resource = ResourceOf(field);
    const auto found = written.find(KeyOf(resource));
    if (found == written.end()) continue;
    KVERDICT_RETURN_IF_ERROR(
        Under(IsLimit(field) ? "resources.limits" : "resources.requests",
              ReadQuantity(KeyOf(resource), found->second, ScaleOf(resource), current[field])));
  }
  for (const Resource resource : kResources) {
    Amount& request = current[RequestOf(resource)];
    Amount& limit = current[LimitOf(resource)];
    container.zero_limit[resource] = limit == 0;
    if (!request) request = limit;
    limit = NonZero(limit);
    if (container.injected()) continue;
    if (!limit && !container.zero_limit[resource]) limit = NonZero(defaults[LimitOf(resource)]);
    if (!request) request = defaults[RequestOf(resource)];
  }
  return absl::OkStatus();
}

absl::Status ReadGiven(const v1::ResourceValues& recommended, Values& given) {
  KVERDICT_RETURN_IF_ERROR(ReadValues(recommended, given));
  for (const Field field : kFields) {
    if (given[field] == 0) {
      return InvalidField(kValueNames[field],
                          "0 cannot be recommended; give more, or leave it out for no change");
    }
  }
  for (const Resource resource : kResources) {
    const Amount request = given[RequestOf(resource)];
    const Amount limit = given[LimitOf(resource)];
    if (request && limit && *request > *limit) {
      return InvalidField(
          kValueNames[RequestOf(resource)],
          absl::StrCat(AmountText(resource, request), " is above the recommended limit of ",
                       AmountText(resource, limit), "; lower it or raise that"));
    }
  }
  return absl::OkStatus();
}

absl::Status ReadRecommended(Container& container) {
  const v1::WorkloadContainer& facts = *container.facts;
  KVERDICT_RETURN_IF_ERROR(Under("recommended", ReadGiven(facts.recommended(), container.given)));
  if (facts.remove_cpu_limit() && container.given[kCpuLimit]) {
    return InvalidField("remove_cpu_limit",
                        "a CPU limit is recommended too; give only one of them");
  }
  container.recommended = container.current;
  for (const Field field : kFields) {
    if (!IsRecommended(container, field)) continue;
    container.recommended[field] = StartingValue(container, field, container.recommended);
  }
  KVERDICT_RETURN_IF_ERROR(
      ReadAmounts("vpa_policy.min_allowed", facts.vpa_policy().min_allowed(), container.vpa_min));
  KVERDICT_RETURN_IF_ERROR(
      ReadAmounts("vpa_policy.max_allowed", facts.vpa_policy().max_allowed(), container.vpa_max));
  for (Amount& bound : container.vpa_max) bound = NonZero(bound);
  return absl::OkStatus();
}

absl::Status ReadObservations(Container& container) {
  const v1::WorkloadContainer& facts = *container.facts;
  KVERDICT_RETURN_IF_ERROR(Under("original", ReadValues(facts.original(), container.original)));
  for (Amount& original : container.original) original = NonZero(original);
  KVERDICT_RETURN_IF_ERROR(ReadAmounts("usage", facts.usage(), container.usage));
  KVERDICT_RETURN_IF_ERROR(
      ReadAmount("peak_memory", facts.peak_memory(), Scale::kOne, container.peak_memory));
  container.peak_memory = std::max(container.peak_memory, container.usage[kMemory]);
  KVERDICT_RETURN_IF_ERROR(CheckTimestamp("last_oom_kill.time", facts.last_oom_kill().time()));
  const double throttled = facts.cpu_throttled_percent();
  if (std::isnan(throttled) || throttled < 0 || throttled > 100) {
    return InvalidField("cpu_throttled_percent",
                        absl::StrCat(NumberText(throttled), " is not a share; give 0 to 100"));
  }
  return CheckTimestamp("cpu_limit_remove_time", facts.cpu_limit_remove_time());
}

absl::Status ReadContainer(const v1::WorkloadContainer& facts, Evaluation& run) {
  KVERDICT_RETURN_IF_ERROR(CheckIdentity(facts));
  Container& container = run.containers.emplace_back();
  container.facts = &facts;
  KVERDICT_RETURN_IF_ERROR(ReadCurrent(run.defaults, container));
  container.values = container.current;
  KVERDICT_RETURN_IF_ERROR(ReadRecommended(container));
  return ReadObservations(container);
}

absl::Status NumberTheTemplate(Evaluation& run) {
  int init = 0;
  int ordinary = 0;
  for (Container& container : run.containers) {
    if (!container.in_template()) continue;
    container.template_index = container.in_init_list() ? init++ : ordinary++;
  }
  if (ordinary > 0) return absl::OkStatus();
  return InvalidField("containers", "the template has no ordinary container; give at least one");
}

absl::Status IndexByName(Evaluation& run) {
  Few<Container*>& index = run.containers_by_name;
  index.reserve(run.containers.size());
  for (Container& container : run.containers) index.push_back(&container);
  std::sort(index.begin(), index.end(), [](const Container* a, const Container* b) {
    return std::tie(a->name(), a) < std::tie(b->name(), b);
  });
  const auto twin = std::adjacent_find(
      index.begin(), index.end(),
      [](const Container* a, const Container* b) { return a->name() == b->name(); });
  if (twin == index.end()) return absl::OkStatus();
  const Container* later = *(twin + 1);
  return UnderItem("containers", static_cast<int>(later - run.containers.data()),
                   InvalidField("name", absl::StrCat(Quoted(later->name()),
                                                     " is repeated; name each container once")));
}

}  // namespace

absl::Status ReadValues(const v1::ResourceValues& values, Values& out) {
  const PerField<absl::string_view> texts = {values.cpu_request(), values.cpu_limit(),
                                             values.memory_request(), values.memory_limit()};
  for (const Field field : kFields) {
    KVERDICT_RETURN_IF_ERROR(
        ReadAmount(kValueNames[field], texts[field], ScaleOf(ResourceOf(field)), out[field]));
  }
  return absl::OkStatus();
}

absl::Status ReadContainers(Evaluation& run) {
  const auto& containers = run.request.containers();
  if (containers.size() > kMaxContainers) {
    return InvalidField("containers", absl::StrCat("there are ", containers.size(),
                                                   "; the limit is ", kMaxContainers));
  }
  run.containers.reserve(static_cast<size_t>(containers.size()));
  KVERDICT_RETURN_IF_ERROR(ReadEach(
      "containers", containers, [&run](const auto& facts) { return ReadContainer(facts, run); }));
  KVERDICT_RETURN_IF_ERROR(NumberTheTemplate(run));
  return IndexByName(run);
}

}  // namespace kverdict::restrictions
