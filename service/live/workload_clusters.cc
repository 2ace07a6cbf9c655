#include "live/workload_clusters.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "objects/kinds.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::cli {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using kube::Object;

constexpr absl::string_view kFlag = "--workload-kubeconfig";
constexpr absl::string_view kGroup = "cluster.x-k8s.io";
constexpr kube::Kind kCluster = {kGroup, "Cluster"};

bool IsClusterName(absl::string_view text) {
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '.' || c == '/';
  };
  return !text.empty() && absl::ascii_isalnum(text.front()) && std::ranges::all_of(text, allowed) &&
         std::ranges::count(text, '/') <= 1;
}

WorkloadCluster ParseValue(const std::string& value) {
  const size_t equals = value.find('=');
  std::error_code ignored;
  if (equals == std::string::npos || !IsClusterName(value.substr(0, equals)) ||
      std::filesystem::exists(value, ignored)) {
    return {value};
  }
  return {value.substr(equals + 1), value.substr(0, equals)};
}

ClusterId IdOf(const Object& object, absl::string_view name) {
  return {std::string(kube::NamespaceOrDefault(object.namespace_name)), std::string(name)};
}

std::string FullName(const ClusterId& id) { return absl::StrCat(id.first, "/", id.second); }

std::set<ClusterId> ClustersIn(const kube::Index& index) {
  std::set<ClusterId> clusters;
  for (const Object* cluster : index.All(kCluster)) clusters.insert(IdOf(*cluster, cluster->name));
  for (const char* kind : {"Machine", "MachineHealthCheck"}) {
    for (const Object* object : index.All({kGroup, kind})) {
      const absl::string_view name = object->json["spec"]["clusterName"].text();
      if (!name.empty()) clusters.insert(IdOf(*object, name));
    }
  }
  return clusters;
}

std::string Aimed(const std::string& line, const std::string& kubeconfig) {
  constexpr absl::string_view kPlaceholder = "WORKLOAD_KUBECONFIG";
  constexpr absl::string_view kProgram = "kubectl ";
  const std::string file = ShellWord(kubeconfig);
  if (absl::EndsWith(line, absl::StrCat(" --kubeconfig ", kPlaceholder))) {
    return line.substr(0, line.size() - kPlaceholder.size()) + file;
  }
  if (!absl::StartsWith(line, kProgram)) return line;
  return absl::StrCat(kProgram, "--kubeconfig ", file, " ", line.substr(kProgram.size()));
}

// The remedy repeats its commands.
void AimOwnCommands(const std::string& kubeconfig, const FieldDescriptor& commands,
                    Message& holder) {
  const google::protobuf::Reflection& fields = *holder.GetReflection();
  std::map<std::string, std::string> aimed_by_line;
  for (int i = 0; i < fields.FieldSize(holder, &commands); ++i) {
    auto& command =
        static_cast<v1::Command&>(*fields.MutableRepeatedMessage(&holder, &commands, i));
    const std::string line = command.line();
    if (command.cluster() == v1::TARGET_CLUSTER_WORKLOAD) command.set_line(Aimed(line, kubeconfig));
    aimed_by_line.emplace(line, command.line());
  }
  const FieldDescriptor* remedy = holder.GetDescriptor()->FindFieldByName("remedy");
  if (remedy == nullptr) return;
  fields.SetString(&holder, remedy,
                   absl::StrReplaceAll(fields.GetString(holder, remedy), aimed_by_line));
}

}  // namespace

absl::StatusOr<std::vector<WorkloadCluster>> ParseWorkloadClusters(
    const std::vector<std::string>& values) {
  std::vector<WorkloadCluster> workloads;
  workloads.reserve(values.size());
  std::set<std::string> names;
  for (const std::string& value : values) {
    const WorkloadCluster& added = workloads.emplace_back(ParseValue(value));
    // kubectl would take an empty one for the default, which is another cluster.
    if (added.kubeconfig.empty()) {
      return InvalidField(kFlag, absl::StrCat(Quoted(value), " lacks the file after the ="));
    }
    if (names.insert(added.name).second) continue;
    return InvalidField(kFlag, added.name.empty()
                                   ? "only one file may go without a name; write CLUSTER=FILE"
                                   : absl::StrCat(Quoted(added.name), " is given twice"));
  }
  return workloads;
}

absl::Status AssignClusters(const kube::Index& index, std::vector<WorkloadCluster>& workloads) {
  const auto for_the_rest = std::ranges::find(workloads, "", &WorkloadCluster::name);
  for (const ClusterId& id : ClustersIn(index)) {
    bool named = false;
    for (WorkloadCluster& workload : workloads) {
      if (workload.name.empty() || (workload.name != id.second && workload.name != FullName(id))) {
        continue;
      }
      if (named) return InvalidField(kFlag, absl::StrCat(Quoted(FullName(id)), " is given twice"));
      if (!workload.serves.empty()) {
        return InvalidField(kFlag, absl::StrCat(Quoted(workload.name), " could be ",
                                                Echo(FullName(*workload.serves.begin())), " or ",
                                                Echo(FullName(id)), "; write NAMESPACE/NAME=FILE"));
      }
      named = true;
      workload.serves = workload.is = {id};
    }
    if (!named && for_the_rest != workloads.end()) for_the_rest->serves.insert(id);
  }
  return absl::OkStatus();
}

void Recognize(const kube::Index& index, WorkloadCluster& workload) {
  std::set<ClusterId> claimed;
  for (const Object* node : index.All(kube::kNode)) {
    const kube::Json& annotations = node->json["metadata"]["annotations"];
    const absl::string_view name = annotations["cluster.x-k8s.io/cluster-name"].text();
    if (!node->is_fallback || name.empty()) continue;
    claimed.emplace(annotations["cluster.x-k8s.io/cluster-namespace"].text(), name);
  }
  for (const ClusterId& id : workload.serves) {
    if (claimed.empty() || claimed.contains(id) || claimed.contains({"", id.second})) {
      workload.is.insert(id);
    }
  }
  if (workload.is.size() > 1) workload.is.clear();
}

bool IsOfClusterApi(const v1::Subject& subject) {
  return absl::StartsWith(subject.api_version(), "cluster.x-k8s.io/") ||
         absl::StrContains(subject.api_version(), ".cluster.x-k8s.io/");
}

ClusterId ClusterOf(const kube::Index& index, const v1::Subject& subject) {
  const std::string namespace_name(kube::NamespaceOrDefault(subject.namespace_()));
  if (const Object* object = index.Find({kGroup, subject.kind()}, namespace_name, subject.name())) {
    return IdOf(*object, object->json["spec"]["clusterName"].text());
  }
  for (const Object* cluster : index.In(kCluster, namespace_name)) {
    const kube::Json& control_plane = cluster->json["spec"]["controlPlaneRef"];
    if (control_plane["kind"].text() == subject.kind() &&
        control_plane["name"].text() == subject.name()) {
      return IdOf(*cluster, cluster->name);
    }
  }
  return {namespace_name, ""};
}

void AimCommands(const std::string& kubeconfig, Message& result) {
  const google::protobuf::Reflection& fields = *result.GetReflection();
  std::vector<const FieldDescriptor*> present;
  fields.ListFields(result, &present);
  for (const FieldDescriptor* field : present) {
    if (field->message_type() == nullptr || field->is_map()) continue;
    if (!field->is_repeated()) {
      AimCommands(kubeconfig, *fields.MutableMessage(&result, field));
    } else if (field->message_type() == v1::Command::descriptor()) {
      AimOwnCommands(kubeconfig, *field, result);
    } else {
      for (int i = 0; i < fields.FieldSize(result, field); ++i) {
        AimCommands(kubeconfig, *fields.MutableRepeatedMessage(&result, field, i));
      }
    }
  }
}

}  // namespace kverdict::cli
