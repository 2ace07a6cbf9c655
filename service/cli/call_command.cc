#include <memory>
#include <string>
#include <utility>
#include <vector>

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

using google::protobuf::Message;
using Rpc = google::protobuf::MethodDescriptor;

int Print(const Message& message, int exit_status) {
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

int PrintFailure(const absl::Status& status) {
  return IsAnswer(status) ? PrintRefusal(status) : Fail(status);
}

int CallDecideObjects(const Decider& decider, absl::string_view json) {
  v1::DecideObjectsRequest request;
  ObjectSet objects;
  absl::Status status = codec::ParseJson(json, request);
  if (status.ok()) status = MoveDocuments(request, objects);
  if (!status.ok()) return PrintRefusal(status);
  v1::DecideObjectsResponse response;
  status = decider.Decide(objects, request, response);
  return status.ok() ? Print(response, ExitStatusOf(response.results())) : PrintFailure(status);
}

int CallUnary(const Decider& decider, const Rpc& rpc, absl::string_view json) {
  const std::unique_ptr<Message> request = service::NewMessage(*rpc.input_type());
  const std::unique_ptr<Message> response = service::NewMessage(*rpc.output_type());
  absl::Status status = codec::ParseJson(json, *request);
  if (!status.ok()) return PrintRefusal(status);
  status = decider.Call(std::string(rpc.name()), *request, *response);
  if (!status.ok()) return PrintFailure(status);
  if (rpc.output_type() != v1::BatchDecideResponse::descriptor())
    return Print(*response, kExitDecided);
  return Print(*response, ExitStatusOf(static_cast<v1::BatchDecideResponse&>(*response).results()));
}

// Also by its full name, as grpcurl takes it.
absl::StatusOr<const Rpc*> FindRpc(absl::string_view name) {
  const google::protobuf::ServiceDescriptor& rpcs = service::DecisionRpcs();
  std::vector<absl::string_view> names;
  for (int i = 0; i < rpcs.method_count(); ++i) {
    names.emplace_back(rpcs.method(i)->name());
    if (SameName(names.back(), name.substr(name.find_last_of("./") + 1))) return rpcs.method(i);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("there is no RPC ", Quoted(name), "; give one of ", absl::StrJoin(names, ", ")));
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
  return (*rpc)->client_streaming() ? CallDecideObjects(decider, *json)
                                    : CallUnary(decider, **rpc, *json);
}

}  // namespace kverdict::cli
