#include "decisions/restrictions/reader/pods/pods.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "decisions/restrictions/reader/kinds.h"
#include "decisions/restrictions/reader/resize/running_pods.h"
#include "decisions/restrictions/reader/workload.h"
#include "values/interruption.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::restrictions {
namespace {

bool IsLive(const Field& pod) {
  const absl::string_view phase = pod["status"]["phase"].String();
  return phase != "Succeeded" && phase != "Failed" && !pod["metadata"]["deletionTimestamp"].Time();
}

// A kill without a time may have been just now.
absl::Time TimeOf(const v1::WorkloadContainer::OomKill& kill) {
  return ToTime(kill.time()).value_or(absl::InfiniteFuture());
}

void ReadKills(Reading& pod, OwnPods& own) {
  for (const absl::string_view list : {"initContainerStatuses", "containerStatuses"}) {
    for (const Field& status : pod.root()["status"][list].Items()) {
      for (const absl::string_view state : {"lastState", "state"}) {
        const Field terminated = status[state]["terminated"];
        if (terminated["reason"].String() != "OOMKilled") continue;
        v1::WorkloadContainer::OomKill kill;
        kill.set_pod(std::string(Echo(pod.object().name)));
        if (const std::optional<absl::Time> time = terminated["finishedAt"].Time()) {
          SetTimestamp(*time, *kill.mutable_time());
        }
        const auto latest = own.latest_kills.try_emplace(status["name"].String(), kill).first;
        if (TimeOf(kill) > TimeOf(latest->second)) latest->second = kill;
      }
    }
  }
}

// Controllers name a ReplicaSet or a Job after its owner, and add a dash and a hash or a time.
absl::string_view WithoutSuffix(absl::string_view name) { return name.substr(0, name.rfind('-')); }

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

absl::Status OwnPods::AddTo(Draft& draft) const {
  bool needs_usage = draft.request().hpa_targets_size() > 0;
  for (v1::WorkloadContainer& container : *draft.request().mutable_containers()) {
    const auto kill = latest_kills.find(container.name());
    if (kill != latest_kills.end()) *container.mutable_last_oom_kill() = kill->second;
    const v1::ResourceValues& values = container.recommended();
    needs_usage |= !values.memory_request().empty() || !values.memory_limit().empty();
  }
  if (!needs_usage) return absl::OkStatus();
  if (usage.ok()) usage->AddTo(draft);
  return usage.status();
}

const absl::StatusOr<OwnPods>& Pods::Of(const Subject& subject, const PodQuery& query) {
  Selection& selection = SelectionOf(query);
  const Owner self = {subject.id.kind, subject.id.name};
  std::vector<const Object*> pods;
  const auto add = [&](const Owner& owner) {
    const auto found = selection.pods.find(owner);
    if (found != selection.pods.end())
      pods.insert(pods.end(), found->second.begin(), found->second.end());
  };
  add(self);
  for (const Object* rollout : subject.rollouts) add({rollout->kind, rollout->name});
  const auto [known, added] = selection.read.try_emplace(pods.empty() ? Owner() : self);
  if (!added) return known->second;
  if (pods.empty()) add(Owner());
  std::ranges::stable_sort(pods, {}, &Object::name);
  known->second = Read(pods, selection.metrics_without_pod);
  return known->second;
}

std::vector<const Object*> Pods::Select(const Kind& kind, const PodQuery& query) {
  const Objects objects = index_.In(kind, query.namespace_name);
  return labels_.try_emplace(std::make_pair(kind.name, query.namespace_name), objects)
      .first->second.Select(query.selector);
}

Pods::Selection& Pods::SelectionOf(const PodQuery& query) {
  const auto [known, added] = selections_.try_emplace(query.key);
  Selection& selection = known->second;
  if (!added || query.selector.empty()) return selection;
  for (const Object* pod : Select(kPod, query)) AddByOwner(*pod, selection);
  // PodMetrics have their Pod's name and labels. The Pod decides, if the dump has it.
  for (const Object* metrics : Select(kPodMetrics, query)) {
    if (index_.Find(kPod, query.namespace_name, metrics->name) != nullptr) continue;
    selection.metrics_without_pod.push_back(metrics);
  }
  return selection;
}

void Pods::AddByOwner(const Object& pod, Selection& selection) const {
  const auto add = [&](absl::string_view kind, absl::string_view name) {
    selection.pods[{kind, name}].push_back(&pod);
  };
  const auto references = pod.json["metadata"]["ownerReferences"].children();
  const auto controller = std::ranges::find_if(
      references, [](const Json& reference) { return reference["controller"].text() == "true"; });
  // A masked name shows nothing against any workload.
  if (controller == references.end() || IsMasked((*controller)["name"].text())) return add("", "");
  const absl::string_view kind = (*controller)["kind"].text();
  const absl::string_view name = (*controller)["name"].text();
  add(kind, name);
  const bool of_job = kind == "Job";
  if (!of_job && kind != kReplicaSet.name) return;
  const Kind& between = of_job ? FindWorkloadType(kind)->kind : kReplicaSet;
  if (const Object* object = index_.Find(between, pod.namespace_name, name)) {
    const auto owners = object->json["metadata"]["ownerReferences"].children();
    if (!owners.empty()) return add(owners[0]["kind"].text(), owners[0]["name"].text());
  }
  add(of_job ? "CronJob" : "Deployment", WithoutSuffix(name));
  if (!of_job) add("Rollout", WithoutSuffix(name));
}

absl::StatusOr<OwnPods> Pods::Read(Objects pods, std::vector<const Object*> metrics) const {
  OwnPods own;
  if (Interrupted(pods.size() + metrics.size())) return own;
  std::optional<absl::Time> newest_time;
  for (const Object* pod : pods) {
    Reading reading(*pod);
    const bool live = IsLive(reading.root());
    const std::optional<absl::Time> time = reading.root()["metadata"]["creationTimestamp"].Time();
    ReadKills(reading, own);
    if (live) own.live.push_back(ReadRunningPod(reading));
    if (!reading.ok()) return reading.status();
    if (!live) continue;
    // The Pods come sorted by name, so the greatest name wins a tie.
    if (time >= newest_time) {
      own.sample = pod;
      newest_time = time;
    }
    const Object* measured = index_.Find(kPodMetrics, pod->namespace_name, pod->name);
    if (measured != nullptr) metrics.push_back(measured);
  }
  own.usage = Usage::Read(metrics);
  return own;
}

}  // namespace kverdict::kube::restrictions
