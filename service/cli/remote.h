// Calls to a kverdict server.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/options.h"
#include "kverdict/objects.h"

namespace grpc {
class Channel;
class ClientContext;
class Status;
}  // namespace grpc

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
  using Channel = std::shared_ptr<grpc::Channel>;
  using Attempt = std::function<grpc::Status(const Channel&, grpc::ClientContext&)>;

  Remote() = default;

  absl::Status WithRetries(const Attempt& attempt) const;

  std::string server_;
  absl::Duration timeout_;
  std::function<Channel()> connect_;
};

// Whether `status` is about the request, rather than about reaching the server.
bool IsAnswer(const absl::Status& status);

}  // namespace kverdict::cli
