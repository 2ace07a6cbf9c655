// Calls to a kverdict server.
#pragma once

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/options.h"
#include "kverdict/objects.h"

namespace grpc {
class Channel;
}

namespace kverdict::cli {

class Remote {
 public:
  // Checks the options and reads their files. It connects at the first call.
  static absl::StatusOr<Remote> Open(const RemoteOptions& options);

  // The unary RPC `method`. An error that `IsAnswer` is the server's own; others name the server.
  absl::Status Call(const std::string& method, const google::protobuf::Message& request,
                    google::protobuf::Message& response) const;

  // As `objects.Decide`. It sends only what decisions read, in messages well under 4 MiB.
  absl::Status Decide(const ObjectSet& objects, const v1::DecideObjectsRequest& options,
                      v1::DecideObjectsResponse& response) const;

 private:
  Remote() = default;

  std::string server_;
  absl::Duration timeout_;
  std::shared_ptr<grpc::Channel> channel_;
};

// Whether `status` is about the request, rather than about reaching the server.
bool IsAnswer(const absl::Status& status);

}  // namespace kverdict::cli
