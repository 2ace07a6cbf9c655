// Each decision alone, beside the parsing of its request and the serializing of its response.

#include <benchmark/benchmark.h>
#include <google/protobuf/arena.h>

#include <array>
#include <cstddef>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "kverdict/mcm.h"
#include "kverdict/phase.h"
#include "kverdict/remediation.h"
#include "kverdict/restrictions.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict {
namespace {

// Runs `work` on each index in turn, with a new message on a new arena, as the server has them.
template <typename Message, typename Work>
void Cycle(benchmark::State& state, size_t count, const Work& work) {
  alignas(std::max_align_t) std::array<char, size_t{16} << 10> block;
  size_t index = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    google::protobuf::Arena arena(block.data(), block.size());
    if (!work(index, *Message::default_instance().New(&arena))) {
      state.SkipWithError("a request was refused");
      break;
    }
    if (++index == count) index = 0;
  }
}

template <typename Request, typename Response>
class Subject {
 public:
  using Decide = absl::Status (*)(const Request&, Response&);

  Subject(const std::string& name, Decide decide) : decide_(decide) {
    // NOLINTBEGIN(readability-redundant-string-cstr): Debian's version takes no std::string.
    benchmark::RegisterBenchmark((name + "/rules").c_str(), [this](auto& state) { Rules(state); });
    benchmark::RegisterBenchmark((name + "/wire").c_str(), [this](auto& state) { Wire(state); });
    // NOLINTEND(readability-redundant-string-cstr)
  }

  void Add(const Request& request) {
    requests_.push_back(request);
    bytes_.push_back(request.SerializeAsString());
  }

 private:
  void Rules(benchmark::State& state) const {
    Cycle<Response>(state, requests_.size(), [this](size_t index, Response& response) {
      return decide_(requests_.at(index), response).ok();
    });
  }

  void Wire(benchmark::State& state) const {
    std::vector<Response> responses;
    for (const Request& request : requests_) {
      if (!decide_(request, responses.emplace_back()).ok()) {
        return state.SkipWithError("a request was refused");
      }
    }
    std::string out;
    Cycle<Request>(state, bytes_.size(), [&](size_t index, Request& request) {
      return request.ParseFromString(bytes_.at(index)) && responses[index].SerializeToString(&out);
    });
  }

  Decide decide_;
  std::vector<Request> requests_;
  std::vector<std::string> bytes_;
};

void Run(const v1::BatchDecideRequest& batch) {
  Subject remediation("remediation", EvaluateRemediation);
  Subject mcm("mcm", ComputeMcmReplicas);
  Subject phase("phase", DeriveMachinePhase);
  Subject restrictions("restrictions", ExplainRestrictions);
  for (const v1::DecisionRequest& item : batch.requests()) {
    if (item.has_remediation()) remediation.Add(item.remediation());
    if (item.has_mcm_replicas()) mcm.Add(item.mcm_replicas());
    if (item.has_machine_phase()) phase.Add(item.machine_phase());
    if (item.has_restrictions()) restrictions.Add(item.restrictions());
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace kverdict

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  std::ifstream file(argc == 2 ? argv[1] : "", std::ios::binary);
  kverdict::v1::BatchDecideRequest batch;
  if (!file || !batch.ParseFromIstream(&file)) {
    std::cerr << "usage: bench_core [--benchmark_...] FILE, a serialized BatchDecideRequest\n";
    return 2;
  }
  kverdict::Run(batch);
}
