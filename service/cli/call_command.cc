#include <array>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cli/commands.h"
#include "cli/decider.h"
#include "cli/names.h"
#include "codec/json.h"
#include "input/documents.h"
#include "input/files.h"
#include "input/text.h"
#include "kverdict/error.h"
#include "objects/document_count.h"
#include "report/structured.h"
#include "terminal/exit_status.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::cli {
namespace {

int Print(const google::protobuf::Message& message, int exit_status) {
  const absl::StatusOr<std::string> json = report::ToJson(message);
  if (!json.ok()) return Fail(json.status());
  PrintResult(*json);
  return exit_status;
}

int PrintRefusal(const absl::Status& status) {
  v1::DecisionResult result;
  *result.mutable_error() = ToError(status);
  return Print(result, kExitUndecided);
}

// So that a server gets no Secret and no message that is too large.
absl::Status MoveDocuments(v1::DecideObjectsRequest& request, ObjectSet& objects) {
  if (request.has_document_count()) {
    KVERDICT_RETURN_IF_ERROR(
        kube::CheckDocumentCount(request.document_count(), request.documents_size()));
  }
  for (int i = 0; i < request.documents_size(); ++i) {
    const std::string path = absl::StrCat("documents[", i, "]");
    KVERDICT_RETURN_IF_ERROR(
        AtField(path, objects.Add(std::move(*request.mutable_documents(i)), {.name = path})));
  }
  request.clear_documents();
  request.clear_document_count();
  return absl::OkStatus();
}

template <typename Request, typename Response>
int Run(const Decider& decider, const std::string& method, absl::string_view json) {
  Request request;
  Response response;
  absl::Status status = codec::ParseJson(json, request);
  if (!status.ok()) return PrintRefusal(status);
  if constexpr (std::is_same_v<Request, v1::DecideObjectsRequest>) {
    ObjectSet objects;
    status = MoveDocuments(request, objects);
    if (!status.ok()) return PrintRefusal(status);
    status = decider.Decide(objects, request, response);
  } else {
    status = decider.Call(method, request, response);
  }
  if (!status.ok()) return IsAnswer(status) ? PrintRefusal(status) : Fail(status);
  if constexpr (requires { response.results(); }) {
    return Print(response, ExitStatusOf(response.results()));
  } else {
    return Print(response, kExitDecided);
  }
}

struct Rpc {
  const char* name;
  int (*run)(const Decider&, const std::string& method, absl::string_view json);
};

constexpr std::array<Rpc, 6> kRpcs = {{
    {"EvaluateRemediation", Run<v1::EvaluateRemediationRequest, v1::EvaluateRemediationResponse>},
    {"ComputeMcmReplicas", Run<v1::ComputeMcmReplicasRequest, v1::ComputeMcmReplicasResponse>},
    {"DeriveMachinePhase", Run<v1::DeriveMachinePhaseRequest, v1::DeriveMachinePhaseResponse>},
    {"ExplainRestrictions", Run<v1::ExplainRestrictionsRequest, v1::ExplainRestrictionsResponse>},
    {"BatchDecide", Run<v1::BatchDecideRequest, v1::BatchDecideResponse>},
    {"DecideObjects", Run<v1::DecideObjectsRequest, v1::DecideObjectsResponse>},
}};

// Also by its full name, as grpcurl takes it.
absl::StatusOr<const Rpc*> FindRpc(absl::string_view name) {
  for (const Rpc& rpc : kRpcs) {
    if (SameName(rpc.name, name.substr(name.find_last_of("./") + 1))) return &rpc;
  }
  const auto name_of = [](std::string* out, const Rpc& rpc) { *out += rpc.name; };
  return absl::InvalidArgumentError(absl::StrCat("there is no RPC ", Quoted(name), "; give one of ",
                                                 absl::StrJoin(kRpcs, ", ", name_of)));
}

}  // namespace

int Call(const CallOptions& options) {
  const absl::StatusOr<const Rpc*> rpc = FindRpc(options.rpc);
  if (!rpc.ok()) return Fail(rpc.status());
  Decider decider;
  if (const absl::Status status = decider.Open(options.remote); !status.ok()) return Fail(status);
  File file = ReadFile(options.file);
  if (!file.content.ok()) return Fail(InFile(file.name, file.content.status()));
  const absl::StatusOr<std::string> json = OnlyDocument(*std::move(file.content));
  if (!json.ok()) return Fail(InFile(file.name, json.status()));
  return (*rpc)->run(decider, (*rpc)->name, *json);
}

}  // namespace kverdict::cli
