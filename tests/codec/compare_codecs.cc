// For test_codec.py. Reads lines of an RPC's name, a space and a request in JSON, and takes each
// request and its answer through both codecs. Prints a line for each: `quick` or `general` for the
// reader that takes the request, `refused` if neither does, or what differs.

#include <iostream>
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

std::string Compare(const std::string& json, google::protobuf::Message& request,
                    google::protobuf::Message& response) {
  std::string difference = ReadingDifference(json, request);
  const bool quick = ReadUsualJson(json, request);
  if (difference.empty() && !ParseJson(json, request).ok()) return "refused";
  difference += RoundTripDifference(request);
  const absl::Status status = service::DecideAny(request, response);
  difference += status.ok() ? RoundTripDifference(response) : RoundTripDifference(ToError(status));
  if (!difference.empty()) return absl::CEscape(difference);
  return quick ? "quick" : "general";
}

void CompareLines() {
  for (std::string name, json; std::cin >> name && std::getline(std::cin, json);) {
    const google::protobuf::MethodDescriptor* rpc = service::DecisionRpcs().FindMethodByName(name);
    std::cout << (rpc == nullptr ? "no such RPC"
                                 : Compare(json, *service::NewMessage(*rpc->input_type()),
                                           *service::NewMessage(*rpc->output_type())))
              << "\n";
  }
}

}  // namespace
}  // namespace kverdict::codec

int main() { kverdict::codec::CompareLines(); }
