#include "decisions/mcm/reader/reader.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "decisions/mcm/reader/control_plane.h"
#include "decisions/mcm/reader/shoot.h"
#include "decisions/mcm/reader/unclaimed.h"
#include "decisions/mcm/reader/withhold.h"
#include "decisions/versions.h"
#include "kverdict/mcm.h"
#include "kverdict/v1/service.pb.h"
#include "objects/field.h"
#include "objects/string_fields.h"
#include "values/errors.h"
#include "values/time.h"

namespace kverdict::kube {
namespace {

using Request = v1::ComputeMcmReplicasRequest;

constexpr Kind kShoot = {"core.gardener.cloud", "Shoot", "shoots"};
constexpr Kind kCluster = {"extensions.gardener.cloud", "Cluster", "clusters", false};
constexpr absl::string_view kClusterApiVersion = "extensions.gardener.cloud/v1alpha1";

// One Shoot, which a dump may hold both by itself and inside a Cluster.
struct Subject {
  SubjectId id;
  const Object* plain = nullptr;
  std::vector<const Object*> clusters = {};
};

absl::string_view TextOr(const Json& json, absl::string_view fallback) {
  return json.type() == Json::Type::kString && !json.text().empty() ? json.text() : fallback;
}

SubjectId IdOfCopy(const Object& cluster) {
  const Json& shoot = cluster.json["spec"]["shoot"];
  return {.api_version = TextOr(shoot["apiVersion"], mcm::kShootApiVersion),
          .kind = kShoot.name,
          .namespace_name = TextOr(shoot["metadata"]["namespace"], ""),
          .name = TextOr(shoot["metadata"]["name"], cluster.name)};
}

std::vector<Subject> FindSubjects(const Index& index) {
  std::vector<Subject> subjects;
  absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>, size_t> positions;
  const auto subject_for = [&](const SubjectId& id) -> Subject& {
    if (!id.name.empty() && !IsMasked(id.name) && !IsMasked(id.namespace_name)) {
      const auto [known, added] =
          positions.try_emplace({NamespaceOrDefault(id.namespace_name), id.name}, subjects.size());
      if (!added) return subjects[known->second];
    }
    return subjects.emplace_back(Subject{id});
  };
  for (const Object* shoot : index.All(kShoot)) subject_for(SubjectId::Of(*shoot)).plain = shoot;
  for (const Object* cluster : index.All(kCluster)) {
    if (cluster->json["spec"]["shoot"].type() == Json::Type::kNull) continue;
    subject_for(IdOfCopy(*cluster)).clusters.push_back(cluster);
  }
  return subjects;
}

absl::Status ReadSubject(const Subject& subject, Request& request) {
  // Of two Clusters that claim one Shoot, neither name can be trusted to be its namespace.
  const absl::string_view cluster_name =
      subject.clusters.size() == 1 ? subject.clusters.front()->name : "";

  // The plain Shoot comes first, because a Cluster's copy can lag.
  if (subject.plain != nullptr) {
    Reading reading(*subject.plain);
    RequireApiVersion(reading, "apiVersion", subject.id.api_version, {mcm::kShootApiVersion});
    mcm::ReadShoot(reading.root(), cluster_name, request);
    return reading.status();
  }
  Reading reading(*subject.clusters.front());
  const Field copy = reading.root()["spec"]["shoot"];
  RequireApiVersion(reading, "apiVersion", reading.object().api_version, {kClusterApiVersion});
  RequireApiVersion(reading, "spec.shoot.apiVersion", subject.id.api_version,
                    {mcm::kShootApiVersion});
  // IdOfCopy passed over these if they have the wrong type.
  copy["apiVersion"].String();
  copy["metadata"]["namespace"].String();
  copy["metadata"]["name"].String();
  mcm::ReadShoot(copy, cluster_name, request);
  return reading.status();
}

absl::flat_hash_set<absl::string_view> ClaimedNamespaces(const Index& index) {
  absl::flat_hash_set<absl::string_view> claimed;
  for (const Object* shoot : index.All(kShoot)) {
    claimed.insert(shoot->json["status"]["technicalID"].text());
  }
  for (const Object* cluster : index.All(kCluster)) {
    if (!cluster->json["spec"]["shoot"]["metadata"]["name"].text().empty()) {
      claimed.insert(cluster->name);
    }
  }
  return claimed;
}

// For an answer of 0: a doubt about the Shoot, or about machines that would keep MCM up.
std::optional<Doubt> FindDoubt(const Doubts& doubts, const mcm::UnclaimedMachines& unclaimed,
                               const Subject& subject, Request request) {
  const Object& shoot = subject.plain != nullptr ? *subject.plain : *subject.clusters.front();
  if (const Doubt* doubt = doubts.About(shoot)) return *doubt;
  const auto keeps_mcm_up = [&request] {
    v1::ComputeMcmReplicasResponse answer;
    return ComputeMcmReplicas(request, answer).ok() && answer.replicas() > 0;
  };
  const std::string& place = request.control_plane_namespace();
  request.mutable_machines()->set_machine_objects(1);
  if (const Doubt* doubt = doubts.MayLack(mcm::kMachines.kind, place); doubt && keeps_mcm_up()) {
    return *doubt;
  }
  request.mutable_machines()->set_deployment_replicas(1);
  if (!keeps_mcm_up()) return std::nullopt;
  if (const Doubt* doubt = doubts.MayLack(mcm::kMachineDeployments.kind, place)) return *doubt;
  return place.empty() ? unclaimed.DoubtFor(subject.id.name) : std::nullopt;
}

void DecideAll(const Dump& dump) {
  // Each is read once, since many Shoots may name the same namespace.
  absl::flat_hash_map<std::string, absl::StatusOr<Request>> control_planes;
  const mcm::UnclaimedMachines unclaimed(dump.index, ClaimedNamespaces(dump.index));
  for (const Subject& subject : FindSubjects(dump.index)) {
    dump.decide(subject.id, [&](v1::DecisionResult& result) {
      Request request;
      SetTimestamp(dump.now, *request.mutable_now());
      KVERDICT_RETURN_IF_ERROR(ReadSubject(subject, request));
      if (!request.control_plane_namespace().empty()) {
        const auto [entry, added] = control_planes.try_emplace(request.control_plane_namespace());
        if (added) entry->second = mcm::ReadControlPlane(dump.index, entry->first);
        KVERDICT_RETURN_IF_ERROR(entry->second.status());
        request.MergeFrom(*entry->second);
        AddVersion(dump.index.Find(mcm::kDeployments.kind, entry->first, mcm::kManagerName),
                   result);
      }
      v1::ComputeMcmReplicasResponse& answer = *result.mutable_mcm_replicas();
      KVERDICT_RETURN_IF_ERROR(ComputeMcmReplicas(request, answer));
      if (answer.replicas() > 0) return absl::OkStatus();
      const auto doubt = FindDoubt(dump.index.doubts(), unclaimed, subject, request);
      return doubt ? Withhold(*doubt, answer) : absl::OkStatus();
    });
  }
}

}  // namespace

Reader McmReader() {
  static const std::string& cluster_fields =
      *new std::string(absl::StrCat("spec{shoot{apiVersion,", mcm::kShootFields, "}}"));
  return {.kinds = {{kShoot, mcm::kShootFields},
                    {kCluster, cluster_fields},
                    mcm::kMachineDeployments,
                    mcm::kMachines,
                    mcm::kDeployments},
          .subject_kinds = {kShoot, kCluster},
          .decide_all = DecideAll};
}

}  // namespace kverdict::kube
