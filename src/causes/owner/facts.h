#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "causes/owner/record.h"
#include "causes/owner/semver.h"
#include "causes/quote.h"
#include "objects/object.h"
#include "values/int_or_percent.h"

// What the owner rules know of a dump. The views live as long as the dump.
namespace kverdict::causes::owner {

// Identifies an object in messages and commands. The rules read nothing else of it.
using Ref = const kube::Object*;

// Why a fact is not known. False if it is known.
struct Gap {
  std::string what = {};     // A clause: "the input lacks Cluster/prod".
  std::string command = {};  // Exports what is missing.

  explicit operator bool() const { return !what.empty(); }
};

// A fact that only some rows need, so that its gap decides only where such a row is reached.
template <typename T>
struct Observed {
  T value = {};
  Gap gap = {};
};

// The conditions of a control plane Machine, in the order in which they rank it.
inline constexpr std::array<absl::string_view, 6> kComponents = {
    "EtcdMemberHealthy",           "EtcdPodHealthy",      "APIServerPodHealthy",
    "ControllerManagerPodHealthy", "SchedulerPodHealthy", "NodeKubeadmLabelsAndTaintsSet"};
inline constexpr size_t kEtcdMember = 0;
inline constexpr size_t kEtcdPod = 1;
inline constexpr size_t kSchedulerPod = 4;

inline constexpr absl::string_view kPausedAnnotation = "cluster.x-k8s.io/paused";
inline constexpr absl::string_view kInProgressAnnotation =
    "controlplane.cluster.x-k8s.io/remediation-in-progress";
inline constexpr absl::string_view kReplacesAnnotation =
    "controlplane.cluster.x-k8s.io/remediation-for";

// A Machine, as its owner sees it.
struct Peer {
  Ref ref = nullptr;
  bool deleting = false;
  std::optional<absl::Time> deleting_since;
  Observed<absl::Time> created;
  Observed<Record> record;

  Gap gap;  // Of the members below.
  bool marked = false;
  bool carries_mark = false;  // Its conditions show the mark, and not just a health check's answer.
  bool failed_check = false;  // HealthCheckSucceeded is False.
  bool requested = false;     // It has the annotation remediate-machine.
  bool in_flight = false;     // Its owner has deleted it as a remediation.
  absl::string_view node;
  Condition remediated;
  std::array<Condition, kComponents.size()> components;
};

struct Topology {
  absl::string_view version = {};  // Empty if the Cluster has no topology.
  absl::string_view upgrade_step = {};
};

struct Cluster {
  Ref ref = nullptr;
  Observed<bool> paused;  // Its gap also stands for a Cluster that the dump lacks.
  Observed<bool> provisioned;
  Observed<bool> has_endpoint;
  Observed<Topology> topology;
};

// What every owner has.
struct Owner {
  Ref ref = nullptr;
  Gap gap;  // Of the members below.
  bool paused = false;
  bool deleting = false;
  int64_t replicas = 0;  // As its status reports.
  std::vector<Peer> peers;
};

struct RetryLimits {
  std::optional<int32_t> max_retry;
  absl::Duration retry_period;
  absl::Duration healthy_period;
};

struct EtcdAndComponents {
  Condition etcd;
  Condition components;
};

// A KubeadmControlPlane.
struct ControlPlane {
  Observed<absl::string_view> version;
  Observed<bool> initialized;
  Observed<bool> external_etcd;
  Observed<EtcdAndComponents> health;
  Observed<Record> record;
  Observed<RetryLimits> retries;
};

struct InFlightLimit {
  std::optional<IntOrPercent> max_in_flight;
  int32_t replicas = 1;
  bool v1beta1 = false;  // Which has the setting at another path.
};

struct Deployment {
  Ref ref = nullptr;
  Observed<absl::string_view> revision;
  Observed<InFlightLimit> limit;
};

struct SkippedChecks {
  bool stable = false;
  bool kubernetes_skew = false;
  bool kubeadm_skew = false;
  bool control_plane_skew = false;
};

struct MachineSet {
  Observed<const Deployment*> deployment;  // Null if it has none.
  Observed<absl::string_view> revision;
  Observed<SkippedChecks> skipped;
  Observed<std::optional<Semver>> version;
  bool joins_with_kubeadm = false;
};

struct ReportedVersions {
  bool any = false;
  absl::string_view outdated = {};  // One that the control plane has to upgrade from.
};

// The object in a Cluster's `spec.controlPlaneRef`, of any kind.
struct ControlPlaneVersions {
  Ref ref = nullptr;
  Observed<std::optional<Semver>> wanted;  // Nothing too if the Cluster refers to none.
  Observed<ReportedVersions> reported;
};

}  // namespace kverdict::causes::owner
