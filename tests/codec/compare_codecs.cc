// For test_codec.py. Reads lines of an RPC's name, a space and a request in JSON, and takes each
// request and its answer through both codecs. Prints a line for each: `quick` or `general` for the
// reader that takes the request, `refused` if neither does, or what differs.

#include <iostream>
#include <map>
#include <string>

#include "absl/strings/escaping.h"
#include "codec/differences.h"
#include "codec/json.h"
#include "engine/decide.h"
#include "kverdict/error.h"

namespace kverdict::codec {
namespace {

std::string RoundTripDifference(const google::protobuf::Message& message) {
  std::string json;
  AppendJson(message, json);
  return WritingDifference(message) + ReadingDifference(json, message);
}

template <typename Request, typename Response>
std::string Compare(const std::string& json) {
  Request request;
  Response response;
  std::string difference = ReadingDifference(json, request);
  const bool quick = ReadUsualJson(json, request);
  if (difference.empty() && !ParseJson(json, request).ok()) return "refused";
  difference += RoundTripDifference(request);
  const absl::Status status = service::Decide(request, response);
  difference += status.ok() ? RoundTripDifference(response) : RoundTripDifference(ToError(status));
  if (!difference.empty()) return absl::CEscape(difference);
  return quick ? "quick" : "general";
}

void CompareLines() {
  const std::map<std::string, std::string (*)(const std::string&)> rpcs = {
      {"EvaluateRemediation",
       Compare<v1::EvaluateRemediationRequest, v1::EvaluateRemediationResponse>},
      {"ComputeMcmReplicas",
       Compare<v1::ComputeMcmReplicasRequest, v1::ComputeMcmReplicasResponse>},
      {"DeriveMachinePhase",
       Compare<v1::DeriveMachinePhaseRequest, v1::DeriveMachinePhaseResponse>},
      {"ExplainRestrictions",
       Compare<v1::ExplainRestrictionsRequest, v1::ExplainRestrictionsResponse>},
      {"BatchDecide", Compare<v1::BatchDecideRequest, v1::BatchDecideResponse>},
      {"DecideObjects", Compare<v1::DecideObjectsRequest, v1::DecideObjectsResponse>},
  };
  for (std::string rpc, json; std::cin >> rpc && std::getline(std::cin, json);) {
    const auto found = rpcs.find(rpc);
    std::cout << (found == rpcs.end() ? "no such RPC" : found->second(json)) << "\n";
  }
}

}  // namespace
}  // namespace kverdict::codec

int main() { kverdict::codec::CompareLines(); }
