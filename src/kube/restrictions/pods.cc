#include "kube/restrictions/pods.h"

#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "kube/restrictions/kinds.h"
#include "kube/restrictions/workload.h"

namespace kverdict::kube::restrictions {
namespace {

bool IsLive(const Field& pod) {
  const absl::string_view phase = pod["status"]["phase"].String();
  return phase != "Succeeded" && phase != "Failed" && !pod["metadata"]["deletionTimestamp"].Time();
}

}  // namespace

PodQuery PodQuery::Read(absl::string_view namespace_name, const Field& workload,
                        v1::WorkloadKind kind) {
  // A CronJob has no selector; the Pods of its Jobs carry its template's labels.
  const bool by_labels = kind == v1::WORKLOAD_KIND_CRON_JOB;
  const Field field =
      by_labels ? TemplateOf(workload, kind)["metadata"]["labels"] : workload["spec"]["selector"];
  PodQuery query{NamespaceOrDefault(namespace_name),
                 by_labels ? Selector::ReadLabels(field) : Selector::Read(field), ""};
  if (query.selector.masked()) query.selector = Selector();
  field.json().AppendTo(query.key);
  absl::StrAppend(&query.key, query.namespace_name);
  return query;
}

absl::StatusOr<const Object*> Pods::Sample(const PodQuery& query) {
  if (query.selector.empty()) return nullptr;
  const auto [known, added] = samples_.try_emplace(query.key);
  if (added) known->second = FindSample(query);
  return known->second;
}

absl::Status Pods::AddUsage(const PodQuery& query, Draft& draft) {
  if (query.selector.empty()) return absl::OkStatus();
  const auto [known, added] = usage_.try_emplace(query.key);
  absl::StatusOr<Usage>& usage = known->second;
  if (added) usage = Usage::Read(FindMetrics(query));
  if (!usage.ok()) return usage.status();
  usage->AddTo(draft);
  return absl::OkStatus();
}

std::vector<const Object*> Pods::Select(const Kind& kind, const PodQuery& query) {
  const Objects objects = index_.In(kind, query.namespace_name);
  return labels_.try_emplace(std::make_pair(kind.name, query.namespace_name), objects)
      .first->second.Select(query.selector);
}

absl::StatusOr<const Object*> Pods::FindSample(const PodQuery& query) {
  const Object* newest = nullptr;
  std::optional<absl::Time> newest_time;
  for (const Object* pod : Select(kPod, query)) {
    Reading reading(*pod);
    const bool live = IsLive(reading.root());
    const std::optional<absl::Time> time = reading.root()["metadata"]["creationTimestamp"].Time();
    if (!reading.ok()) return reading.status();
    // The Pods come sorted by name, so the greatest name wins a tie.
    if (live && time >= newest_time) {
      newest = pod;
      newest_time = time;
    }
  }
  return newest;
}

// PodMetrics have their Pod's name and labels. The Pod decides, if the dump has it.
std::vector<const Object*> Pods::FindMetrics(const PodQuery& query) {
  std::vector<const Object*> metrics = Select(kPodMetrics, query);
  std::erase_if(metrics, [&](const Object* candidate) {
    return index_.Find(kPod, query.namespace_name, candidate->name) != nullptr;
  });
  for (const Object* pod : Select(kPod, query)) {
    Reading reading(*pod);  // Sample has reported its faults.
    const Object* own = index_.Find(kPodMetrics, query.namespace_name, pod->name);
    if (own != nullptr && IsLive(reading.root())) metrics.push_back(own);
  }
  return metrics;
}

}  // namespace kverdict::kube::restrictions
