#include <iostream>

#include "kverdict/mcm.h"
#include "kverdict/objects.h"

int main() {
  kverdict::v1::ComputeMcmReplicasRequest facts;
  facts.mutable_now()->set_seconds(1773144000);  // The library reads no clock.
  facts.set_hibernation_enabled(true);
  facts.mutable_machines()->set_machine_objects(2);
  kverdict::v1::ComputeMcmReplicasResponse answer;
  if (const absl::Status status = kverdict::ComputeMcmReplicas(facts, answer); !status.ok()) {
    std::cerr << status << "\n";
    return 1;
  }
  std::cout << answer.replicas() << " " << answer.decided_by() << "\n";

  kverdict::v1::DecideObjectsRequest dump;
  *dump.mutable_now() = facts.now();
  dump.add_documents(R"({"apiVersion": "core.gardener.cloud/v1beta1", "kind": "Shoot",
                         "metadata": {"name": "dev"}, "spec": {"provider": {"workers": []}}})");
  kverdict::v1::DecideObjectsResponse answers;
  if (const absl::Status status = kverdict::DecideObjects(dump, answers); !status.ok()) {
    std::cerr << status << "\n";
    return 1;
  }
  for (const kverdict::v1::DecisionResult& result : answers.results()) {
    std::cout << result.subject().name() << ": "
              << (result.has_error() ? result.error().message()
                                     : result.mcm_replicas().decided_by())
              << "\n";
  }
}
