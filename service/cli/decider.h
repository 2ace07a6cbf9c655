#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "cli/options.h"
#include "cli/remote.h"
#include "engine/decide.h"
#include "kverdict/objects.h"
#include "terminal/exit_status.h"

namespace kverdict::cli {

// Decides in-process or, with --server, there.
class Decider {
 public:
  absl::Status Open(const RemoteOptions& options) {
    if (options.server.empty()) return absl::OkStatus();
    absl::StatusOr<Remote> remote = Remote::Open(options);
    if (!remote.ok()) return remote.status();
    remote_ = *std::move(remote);
    return absl::OkStatus();
  }

  absl::Status Call(const std::string& method, google::protobuf::Message& request,
                    google::protobuf::Message& response) const {
    if (remote_.has_value()) return remote_->Call(method, request, response);
    return service::DecideAny(request, response);
  }

  absl::Status Decide(const ObjectSet& objects, v1::DecideObjectsRequest options,
                      v1::DecideObjectsResponse& response) const {
    if (remote_.has_value()) return remote_->Decide(objects, options, response);
    service::FillNow(options);
    return objects.Decide(options, response);
  }

 private:
  std::optional<Remote> remote_;
};

inline int ExitStatusOf(const google::protobuf::RepeatedPtrField<v1::DecisionResult>& results) {
  const auto failed = [](const v1::DecisionResult& result) { return result.has_error(); };
  const bool decided = !results.empty() && std::none_of(results.begin(), results.end(), failed);
  return decided ? kExitDecided : kExitUndecided;
}

}  // namespace kverdict::cli
