#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "kverdict/v1/restrictions.pb.h"
#include "values/quantity.h"

// What holds for every request that ExplainRestrictions accepts. It is worked out from the two
// messages alone and shares no code with the rules.
namespace kverdict::restrictions {
namespace invariants {

using Request = v1::ExplainRestrictionsRequest;
using Response = v1::ExplainRestrictionsResponse;
using Count = std::optional<int64_t>;

// Indexes are 0 for CPU and 1 for memory.
struct Size {
  std::array<Count, 2> request;
  std::array<Count, 2> limit;
  bool operator==(const Size&) const = default;
};

inline constexpr int64_t kInfinite = std::numeric_limits<int64_t>::max();

inline Count Parse(const std::string& text, size_t resource) {
  const auto count =
      ParseQuantity(text, resource == 0 ? Scale::kMilli : Scale::kOne, AboveMax::kSaturate);
  return count.ok() ? Count(*count) : std::nullopt;
}

inline const std::string& Text(const v1::CpuAndMemory& pair, size_t resource) {
  return resource == 0 ? pair.cpu() : pair.memory();
}

inline Count Parse(const v1::CpuAndMemory& pair, size_t resource) {
  return Parse(Text(pair, resource), resource);
}

inline Size Parse(const v1::ResourceValues& values) {
  return {{Parse(values.cpu_request(), 0), Parse(values.memory_request(), 1)},
          {Parse(values.cpu_limit(), 0), Parse(values.memory_limit(), 1)}};
}

struct Member {
  const v1::WorkloadContainer* facts;
  Size current, recommended, effective;
};
using Pod = std::vector<Member>;
using View = Size Member::*;

// The containers in the order in which they start. Empty if the response lacks one.
inline Pod Join(const Request& request, const Response& response) {
  std::map<std::string, const v1::ContainerSizing*> answers;
  for (const auto& answer : response.containers()) answers[answer.name()] = &answer;
  Pod pod;
  for (const auto& facts : request.containers()) {
    const v1::ContainerSizing* answer = answers[facts.name()];
    if (answer == nullptr) return {};
    pod.push_back({&facts, Parse(answer->current()), Parse(answer->recommended()),
                   Parse(answer->effective())});
  }
  std::stable_partition(pod.begin(), pod.end(), [](const Member& member) {
    return member.facts->injected() && !member.facts->placeholder();
  });
  return pod;
}

inline Count Pick(const Size& size, bool limit, size_t resource) {
  return (limit ? size.limit : size.request)[resource];
}

inline Count Total(const Pod& pod, View view, bool limit, size_t resource) {
  int64_t running = 0;
  int64_t sidecars = 0;
  int64_t peak = 0;
  bool set = false;
  for (const Member& member : pod) {
    const Count count = Pick(member.*view, limit, resource);
    set |= count.has_value();
    const v1::ContainerRole role = member.facts->role();
    if (role == v1::CONTAINER_ROLE_INIT) peak = std::max(peak, sidecars + count.value_or(0));
    if (role != v1::CONTAINER_ROLE_INIT) running += count.value_or(0);
    if (role == v1::CONTAINER_ROLE_SIDECAR) sidecars += count.value_or(0);
  }
  return set ? Count(std::max(peak, running)) : std::nullopt;
}

inline int64_t Charge(const Request& request, const Pod& pod, View view, bool limit,
                      size_t resource) {
  const Count total = Total(pod, view, limit, resource);
  return limit && !total ? 0 : total.value_or(0) + Parse(request.overhead(), resource).value_or(0);
}

inline bool Admits(const v1::LimitRangeItem& item, size_t resource, Count request, Count limit) {
  const Count min = Parse(item.min(), resource);
  const Count max = Parse(item.max(), resource);
  const Count ratio = Parse(Text(item.max_limit_request_ratio(), resource), 0);
  if (min && std::min(request.value_or(-1), limit.value_or(kInfinite)) < *min) return false;
  if (max && std::max(request.value_or(0), limit.value_or(kInfinite)) > *max) return false;
  if (!ratio) return true;
  const auto milli = [resource](Count count) {
    __extension__ using Wide = __int128;
    return static_cast<double>(Wide{count.value_or(0)} * (resource == 0 ? 1 : 1000));
  };
  return milli(request) > 0 && milli(limit) > 0 &&
         milli(limit) / milli(request) * 1000 <= static_cast<double>(*ratio);
}

inline bool Admits(const v1::LimitRangeItem& item, size_t resource, const Pod& pod, View view) {
  if (item.type() == v1::LIMIT_RANGE_TYPE_POD) {
    return Admits(item, resource, Total(pod, view, false, resource),
                  Total(pod, view, true, resource));
  }
  return std::all_of(pod.begin(), pod.end(), [&](const Member& member) {
    return Admits(item, resource, (member.*view).request[resource], (member.*view).limit[resource]);
  });
}

inline std::string LimitRangeViolation(const Request& request, const Pod& pod) {
  for (const v1::LimitRangeItem& item : request.limit_ranges()) {
    for (const size_t resource : {0U, 1U}) {
      if (Admits(item, resource, pod, &Member::current) &&
          !Admits(item, resource, pod, &Member::effective)) {
        return "the pod no longer passes " + item.origin();
      }
    }
  }
  return "";
}

// A rollout replaces every pod, so a breach counts even where it is not new.
inline std::string BreachViolation(const Request& request, const Pod& pod) {
  const auto changes = [](const Member& member) { return member.effective != member.current; };
  if (std::none_of(pod.begin(), pod.end(), changes)) return "";
  for (const v1::LimitRangeItem& item : request.limit_ranges()) {
    if (item.type() != v1::LIMIT_RANGE_TYPE_CONTAINER) continue;
    for (const Member& member : pod) {
      for (const size_t resource : {0U, 1U}) {
        const Count limit = member.effective.limit[resource];
        if (member.facts->injected() || !limit) continue;
        if (!Admits(item, resource, member.effective.request[resource], limit)) {
          return "a patch rolls out a pod that breaches " + item.origin();
        }
      }
    }
  }
  return "";
}

inline std::string MemoryViolation(const Pod& pod) {
  for (const Member& member : pod) {
    const Count peak =
        std::max(Parse(member.facts->peak_memory(), 1), Parse(member.facts->usage(), 1));
    const int64_t limit = member.effective.limit[1].value_or(kInfinite);
    if (limit < member.current.limit[1].value_or(kInfinite) && limit < peak.value_or(0)) {
      return member.facts->name() + " gets a memory limit below what it uses";
    }
  }
  return "";
}

inline std::string QuotaViolation(const Request& request, const Pod& pod) {
  for (const v1::QuotaEntry& quota : request.quotas()) {
    const v1::Resource field = quota.resource();
    const bool limit = field == v1::RESOURCE_CPU_LIMIT || field == v1::RESOURCE_MEMORY_LIMIT;
    const size_t resource =
        field == v1::RESOURCE_CPU_REQUEST || field == v1::RESOURCE_CPU_LIMIT ? 0 : 1;
    for (const Member& member : pod) {
      if (Pick(member.current, limit, resource) && !Pick(member.effective, limit, resource)) {
        return member.facts->name() + " loses a field that " + quota.origin() + " asks for";
      }
    }
    const int64_t growth = Charge(request, pod, &Member::effective, limit, resource) -
                           Charge(request, pod, &Member::current, limit, resource);
    const int64_t hard = Parse(quota.hard(), resource).value_or(0);
    if (growth > 0 && growth > hard - Parse(quota.used(), resource).value_or(hard)) {
      return "the pod grows by more than the headroom of " + quota.origin();
    }
  }
  return "";
}

inline std::string NodeViolation(const Request& request, const Pod& pod) {
  const auto fits = [&](View view) {
    const int64_t cpu = Charge(request, pod, view, false, 0);
    const int64_t memory = Charge(request, pod, view, false, 1);
    return std::any_of(request.nodes().begin(), request.nodes().end(), [&](const auto& node) {
      return cpu <= Parse(node, 0) && memory <= Parse(node, 1);
    });
  };
  return fits(&Member::current) && !fits(&Member::effective) ? "the pod no longer fits a node" : "";
}

inline std::string PairViolation(const Request& /*request*/, const Pod& pod) {
  for (const auto& [facts, current, recommended, effective] : pod) {
    if (facts->injected() && effective != current)
      return facts->name() + " is injected but changed";
    for (const size_t resource : {0U, 1U}) {
      const Count request = effective.request[resource];
      const Count limit = effective.limit[resource];
      if (request == current.request[resource] && limit == current.limit[resource]) continue;
      if (limit && (!request || *request > *limit)) {
        return facts->name() + " has a changed limit without a request that fits under it";
      }
    }
  }
  return "";
}

struct Directions {
  bool up;
  bool down;
};

// For the CPU request, the memory request and the memory limit.
inline std::array<Directions, 3> EnabledDirections(const Request& request, const std::string& name,
                                                   bool automated) {
  std::map<int, const v1::AutomationSettings::Restrictions*> layers;
  for (const v1::AutomationConfig& layer : request.configs()) {
    if (layer.container().empty() || layer.container() == name) {
      layers[layer.level()] = &layer.settings().restrictions();
    }
  }
  std::array<Directions, 3> enabled = {
      {{!automated, true}, {!automated, true}, {!automated, !automated}}};
  const auto merge = [](const auto& keys, Directions& out) {
    if (keys.has_increase_enabled()) out.up = keys.increase_enabled();
    if (keys.has_decrease_enabled()) out.down = keys.decrease_enabled();
  };
  for (const auto& [level, keys] : layers) {
    merge(keys->cpu_management().request(), enabled[0]);
    merge(keys->memory_management().request(), enabled[1]);
    merge(keys->memory_management().limit(), enabled[2]);
  }
  return enabled;
}

inline std::string DirectionViolation(const Request& request, const Pod& pod, bool automated) {
  for (const Member& member : pod) {
    const auto enabled = EnabledDirections(request, member.facts->name(), automated);
    for (size_t i = 0; i < enabled.size(); ++i) {
      const bool limit = i == 2;
      const auto level = [&](const Size& size) {
        return Pick(size, limit, i == 0 ? 0 : 1).value_or(limit ? kInfinite : 0);
      };
      const int64_t current = level(member.current);
      int64_t original = level(Parse(member.facts->original()));
      if (original == 0 || original == kInfinite) original = current;
      if ((!enabled[i].up && level(member.effective) > std::max(current, original)) ||
          (!enabled[i].down && level(member.effective) < std::min(current, original))) {
        return member.facts->name() + " moves too far in a disabled direction";
      }
    }
  }
  return "";
}

inline std::string ListViolation(const Response& response, const Pod& pod) {
  const auto key = [](const v1::Restriction& entry) {
    std::string resource;
    if (entry.resource() != v1::RESOURCE_UNSPECIFIED)
      resource = v1::Resource_Name(entry.resource());
    return std::make_tuple(entry.rule(), entry.container(), resource, entry.origin());
  };
  bool holds_back = false;
  for (int i = 0; i < response.restrictions_size(); ++i) {
    const v1::Restriction& entry = response.restrictions(i);
    if (entry.message().empty() || entry.remedy().empty()) return entry.rule() + " lacks its text";
    if (i > 0 && key(response.restrictions(i - 1)) >= key(entry)) {
      return entry.rule() + " is repeated or out of order";
    }
    holds_back |= entry.effect() != v1::RESTRICTION_EFFECT_NOTE;
  }
  const bool limited = std::any_of(pod.begin(), pod.end(), [](const Member& member) {
    return member.effective != member.recommended;
  });
  return limited && !holds_back ? "a value is held back, but no rule says why" : "";
}

inline std::string PatchViolation(const Response& response, const Pod& pod) {
  const bool changes = std::any_of(pod.begin(), pod.end(), [](const Member& member) {
    return member.effective != member.current;
  });
  const bool patch = !response.patch().empty();
  const bool proposal = !response.proposed_patch().empty();
  if (patch && (proposal || !response.automated())) return "there is a patch that nobody may apply";
  if (changes != (response.automated() ? patch : proposal)) {
    return "there is a patch without a change, or a change without a patch";
  }
  if ((patch || proposal) == (response.patch_type() == v1::PATCH_TYPE_UNSPECIFIED)) {
    return "the patch type does not go with the patches";
  }
  return "";
}

}  // namespace invariants

// Describes the first invariant that `response` breaks. Empty if it breaks none.
inline std::string Violation(const v1::ExplainRestrictionsRequest& request,
                             const v1::ExplainRestrictionsResponse& response) {
  const invariants::Pod pod = invariants::Join(request, response);
  if (pod.empty() || request.containers_size() != response.containers_size()) {
    return "the response does not list the request's containers";
  }
  for (const std::string& violation :
       {invariants::LimitRangeViolation(request, pod), invariants::QuotaViolation(request, pod),
        invariants::NodeViolation(request, pod), invariants::PairViolation(request, pod),
        invariants::DirectionViolation(request, pod, response.automated()),
        invariants::BreachViolation(request, pod), invariants::MemoryViolation(pod),
        invariants::ListViolation(response, pod), invariants::PatchViolation(response, pod)}) {
    if (!violation.empty()) return violation;
  }
  return "";
}

}  // namespace kverdict::restrictions
