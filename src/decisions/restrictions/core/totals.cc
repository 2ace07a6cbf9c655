#include "decisions/restrictions/core/totals.h"

#include <algorithm>
#include <limits>
#include <string>

#include "absl/container/inlined_vector.h"
#include "absl/numeric/int128.h"
#include "decisions/restrictions/core/pod.h"
#include "values/sizing/totals.h"

namespace kverdict::restrictions {
namespace {

using Response = v1::ExplainRestrictionsResponse;

// One request of one container.
struct Request {
  int64_t current = 0;
  int64_t recommended = 0;
  int64_t effective = 0;
  bool held = false;  // By the rule that is being added up.
};

struct Member {
  const v1::WorkloadContainer* facts = nullptr;
  PerResource<Request> requests = {};
};

int64_t RequestIn(const v1::ResourceValues& values, Resource resource) {
  const std::string& text = resource == kCpu ? values.cpu_request() : values.memory_request();
  return text.empty() ? 0 : ParseQuantity(text, ScaleOf(resource)).value_or(0);
}

// These name no field, and hold changes in one direction only.
bool IsOnlyAboutDecreases(const std::string& id) {
  return id == rule::kWasteBelowThreshold.id || id == rule::kDecreaseFrequency.id;
}
bool IsOnlyAboutIncreases(const std::string& id) {
  return id == rule::kIncreaseFrequency.id || id == rule::kResiliencyBelowThreshold.id;
}

bool IsHeldBy(const v1::Restriction& entry, Resource resource, const Request& request) {
  if (request.effective == request.recommended) return false;
  if (entry.resource() != v1::RESOURCE_UNSPECIFIED) {
    return entry.resource() == ToProto(resource) ||
           entry.resource() == ToProto(RequestOf(resource));
  }
  const bool rises = request.recommended > request.current;
  return request.effective == request.current &&
         !(rises ? IsOnlyAboutDecreases(entry.rule()) : IsOnlyAboutIncreases(entry.rule()));
}

// The containers of a workload's pod, and how many such pods there are.
class Pods {
 public:
  explicit Pods(const v1::ExplainRestrictionsRequest& request)
      : count_(request.has_replicas() ? request.replicas() : 1) {
    members_.reserve(static_cast<size_t>(request.containers_size()));
    for (const bool from_template : {false, true}) {  // Injected init containers start first.
      for (const v1::WorkloadContainer& facts : request.containers()) {
        const bool in_template = !facts.injected() || facts.placeholder();
        if (in_template == from_template && (in_template || !facts.not_found())) {
          members_.push_back({&facts});
        }
      }
    }
    by_name_.reserve(members_.size());
    for (Member& member : members_) by_name_.push_back(&member);
    std::ranges::sort(by_name_, {}, NameOf);
  }

  // `read` gives the container's Request for a Resource.
  template <typename Read>
  void Fill(const std::string& container, Read read) {
    if (Member* member = Find(container)) member->requests = {read(kCpu), read(kMemory)};
  }

  int64_t count() const { return count_; }

  // Marks the requests that `entry` holds. False if there is none.
  bool Mark(const v1::Restriction& entry) {
    bool any = false;
    const auto mark = [&](Member& member) {
      for (const Resource resource : kResources) {
        Request& request = member.requests[resource];
        if (IsHeldBy(entry, resource, request)) any = request.held = true;
      }
    };
    if (entry.container().empty()) {
      std::ranges::for_each(members_, mark);
    } else if (Member* member = Find(entry.container())) {
      mark(*member);
    }
    return any;
  }

  void ClearMarks() {
    for (Member& member : members_) {
      for (Request& request : member.requests) request.held = false;
    }
  }

  // What one pod takes with the amounts that `amount_of` picks.
  template <typename AmountOf>
  PerResource<int64_t> Total(AmountOf amount_of) const {
    PerResource<PodTotal> totals;
    for (const Member& member : members_) {
      for (const Resource resource : kResources) {
        totals[resource].Add(member.facts->role(), amount_of(member.requests[resource]));
      }
    }
    return {totals[kCpu].total().value_or(0), totals[kMemory].total().value_or(0)};
  }

  // The difference between two such totals, over all pods.
  void WriteDifference(const PerResource<int64_t>& more, const PerResource<int64_t>& less,
                       v1::RequestSum& sum) const {
    const auto difference = [&](Resource resource) {
      const absl::int128 all = absl::int128(more[resource] - less[resource]) * count_;
      return static_cast<int64_t>(std::min<absl::int128>(all, std::numeric_limits<int64_t>::max()));
    };
    sum.set_cpu_millicores(difference(kCpu));
    sum.set_memory_bytes(difference(kMemory));
  }

 private:
  static const std::string& NameOf(const Member* member) { return member->facts->name(); }

  Member* Find(const std::string& name) {
    const auto found = std::ranges::lower_bound(by_name_, name, {}, NameOf);
    return found != by_name_.end() && NameOf(*found) == name ? *found : nullptr;
  }

  int64_t count_;
  absl::InlinedVector<Member, 4> members_;  // In the order in which they start.
  absl::InlinedVector<Member*, 4> by_name_;
};

int64_t Current(const Request& request) { return request.current; }
int64_t Recommended(const Request& request) { return request.recommended; }
int64_t Effective(const Request& request) { return request.effective; }
int64_t LoweredIfHeld(const Request& request) {
  return request.held ? std::min(request.effective, request.recommended) : request.effective;
}
int64_t RaisedIfHeld(const Request& request) {
  return request.held ? std::max(request.effective, request.recommended) : request.effective;
}

// What blocks automation leaves advice as it is.
bool CanHold(const v1::Restriction& entry, const Response& response) {
  return entry.effect() != v1::RESTRICTION_EFFECT_NOTE &&
         (entry.effect() != v1::RESTRICTION_EFFECT_BLOCK || response.automated());
}

void Write(Pods& pods, Response& response) {
  v1::RequestTotals& totals = *response.mutable_totals();
  totals.Clear();
  totals.set_workloads(1);
  totals.set_pods(pods.count());
  const PerResource<int64_t> effective = pods.Total(Effective);
  pods.WriteDifference(pods.Total(Current), {}, *totals.mutable_current());
  pods.WriteDifference(pods.Total(Recommended), {}, *totals.mutable_recommended());
  pods.WriteDifference(effective, {}, *totals.mutable_effective());

  const auto& entries = response.restrictions();
  for (auto entry = entries.begin(); entry != entries.end();) {
    const std::string& id = entry->rule();
    bool holds = false;
    for (; entry != entries.end() && entry->rule() == id; ++entry) {
      if (CanHold(*entry, response) && pods.Mark(*entry)) holds = true;
    }
    if (!holds) continue;
    v1::RequestTotals::HeldBack& held = *totals.add_held_back();
    held.set_rule(id);
    held.set_workloads(1);
    pods.WriteDifference(effective, pods.Total(LoweredIfHeld), *held.mutable_savings());
    pods.WriteDifference(pods.Total(RaisedIfHeld), effective, *held.mutable_increases());
    pods.ClearMarks();
  }
  SortHeldBack(totals);
}

}  // namespace

void WriteTotals(const Evaluation& run, Response& response) {
  Pods pods(run.request);
  for (const Container& container : run.containers) {
    pods.Fill(container.name(), [&container](Resource resource) {
      const Field field = RequestOf(resource);
      return Request{container.current[field].value_or(0), container.recommended[field].value_or(0),
                     container.values[field].value_or(0)};
    });
  }
  Write(pods, response);
}

void WriteTotals(const v1::ExplainRestrictionsRequest& request, Response& response) {
  Pods pods(request);
  for (const v1::ContainerSizing& sizing : response.containers()) {
    pods.Fill(sizing.name(), [&sizing](Resource resource) {
      return Request{RequestIn(sizing.current(), resource),
                     RequestIn(sizing.recommended(), resource),
                     RequestIn(sizing.effective(), resource)};
    });
  }
  Write(pods, response);
}

}  // namespace kverdict::restrictions
