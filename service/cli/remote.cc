#include "cli/remote.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <cstdint>
#include <future>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "decisions/registry.h"
#include "engine/status_details.h"
#include "input/files.h"
#include "kverdict/v1/service.grpc.pb.h"
#include "library/catalogue.h"
#include "library/input_description.h"
#include "library/internals.h"
#include "objects/rules.h"
#include "values/errors.h"
#include "values/finding.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::cli {
namespace {

using google::protobuf::Message;

constexpr size_t kMessageBytes = size_t{1} << 20;
// A document's tag and length.
constexpr size_t kFramingBytes = 6;
constexpr int kAttempts = 3;

absl::Status ReadPem(absl::string_view flag, const std::string& path, std::string& pem) {
  if (path.empty()) return absl::OkStatus();
  const File file = ReadFile(path);
  if (!file.content.ok()) {
    return InvalidField(flag, absl::StrCat(path, ": ", file.content.status().message()));
  }
  pem = std::string(file.content->view());
  if (absl::StrContains(pem, "-----BEGIN ")) return absl::OkStatus();
  return InvalidField(flag, absl::StrCat(path, " is not a PEM file"));
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials(
    const RemoteOptions& options) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return absl::InvalidArgumentError("give --tls-cert and --tls-key together");
  }
  if (!options.tls && options.tls_ca.empty() && options.tls_cert.empty() &&
      options.tls_server_name.empty()) {
    return grpc::InsecureChannelCredentials();
  }
  grpc::SslCredentialsOptions tls;
  KVERDICT_RETURN_IF_ERROR(ReadPem("--tls-ca", options.tls_ca, tls.pem_root_certs));
  KVERDICT_RETURN_IF_ERROR(ReadPem("--tls-cert", options.tls_cert, tls.pem_cert_chain));
  KVERDICT_RETURN_IF_ERROR(ReadPem("--tls-key", options.tls_key, tls.pem_private_key));
  return grpc::SslCredentials(tls);
}

absl::Status Outcome(const grpc::Status& result, absl::string_view server) {
  absl::Status status(static_cast<absl::StatusCode>(result.error_code()), result.error_message());
  if (status.ok() || IsAnswer(status)) return service::WithDetails(status, result.error_details());
  if (absl::IsDeadlineExceeded(status)) {
    return {status.code(),
            absl::StrCat("the server at ", server, " did not answer within --timeout")};
  }
  if (absl::IsUnavailable(status)) {
    return {status.code(),
            absl::StrCat("cannot reach the server at ", server,
                         "; check the address and the --tls flags: ", status.message())};
  }
  return {status.code(), absl::StrCat("the server at ", server, " failed: ", status.ToString())};
}

// Each states the number of documents in all, so that the server notices the loss of any.
std::vector<v1::DecideObjectsRequest> IntoMessages(const ObjectSet& objects,
                                                   const v1::DecideObjectsRequest& options) {
  std::vector<v1::DecideObjectsRequest> parts = {options};
  parts.front().set_describe_input(true);
  if (objects.may_lack_nodes()) parts.front().set_nodes_complete(false);
  size_t size = 0;
  int64_t count = 0;
  objects.ForEachDocument([&](std::string json) {
    if (size > 0 && size + json.size() > kMessageBytes) {
      parts.emplace_back();
      size = 0;
    }
    size += json.size() + kFramingBytes;
    ++count;
    parts.back().add_documents(std::move(json));
  });
  for (v1::DecideObjectsRequest& part : parts) part.set_document_count(count);
  return parts;
}

// One about what only names a cause cannot change an action.
bool ConcernsADecision(const Doubt& doubt, const kube::Index& index,
                       const v1::DecideObjectsRequest& options) {
  const auto is_it = [&doubt](const kube::Kind& kind) {
    return kind.group == doubt.group && kind.name == doubt.kind;
  };
  const auto reads_it = [&](const decisions::Descriptor* decision) {
    const kube::Reader& reader = decision->traits().reader;
    if (!IsWanted(*decision, options)) return false;
    return std::ranges::any_of(reader.kinds, is_it, &kube::KindUse::kind) ||
           (reader.referenced_kinds != nullptr &&
            std::ranges::any_of(reader.referenced_kinds(index), is_it));
  };
  return doubt.kind.empty() || std::ranges::any_of(decisions::All(), reads_it);
}

// A server that weighs doubts repeats each as a warning. One of release 0.1 skips them.
void WithholdIfDoubtsWereSkipped(const ObjectSet& objects, const v1::DecideObjectsRequest& options,
                                 v1::DecideObjectsResponse& response) {
  const auto is_receipt = [](const v1::Finding& warning) {
    return warning.rule() == rules::input::kStatedDoubt.id;
  };
  if (std::any_of(response.warnings().begin(), response.warnings().end(), is_receipt)) return;
  std::vector<Doubt> doubts = objects.Doubts();
  if (doubts.empty()) return;
  const kube::Index index = ObjectSetInternals::IndexOf(objects);
  for (Doubt& doubt : doubts) {
    if (!ConcernsADecision(doubt, index, options)) continue;
    doubt.reason += ", and the server is too old to tell whether that matters";
    return decisions::WithholdAll(doubt, response);
  }
}

// Only what this build reads was kept, and what was not may forbid an action.
void WithholdIfServerReadsMore(v1::DecideObjectsResponse& response) {
  bool withheld = false;
  for (const Doubt& doubt : kube::DoubtsAboutUnsentFields(response.input_description())) {
    AddFinding(*response.mutable_warnings(), rules::input::kStatedDoubt,
               absl::StrCat("Evidence may be missing: ", doubt.reason, "."), doubt.remedy);
    if (doubt.kind.empty() && !std::exchange(withheld, true)) {
      decisions::WithholdAll(doubt, response);
    }
  }
}

// The server saw neither the files' names nor what was skipped, so ours say more.
void PutOwnWarningsFirst(const ObjectSet& objects, const v1::DecideObjectsRequest& options,
                         v1::DecideObjectsResponse& response) {
  google::protobuf::RepeatedPtrField<v1::Finding> theirs;
  theirs.Swap(response.mutable_warnings());
  absl::flat_hash_set<std::string> own_rules = {std::string(rules::input::kStatedDoubt.id)};
  for (v1::Finding& warning : ObjectSetInternals::WarningsFor(objects, options)) {
    own_rules.insert(warning.rule());
    *response.add_warnings() = std::move(warning);
  }
  for (v1::Finding& warning : theirs) {
    if (!own_rules.contains(warning.rule())) *response.add_warnings() = std::move(warning);
  }
}

// A server of release 0.1 rates nothing, and its findings must not pass for harmless. This goes
// through every message that has a `rule` and a `severity`.
void RateByCatalogue(Message& message) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const auto* severity = type.FindFieldByName("severity");
  const auto* id = type.FindFieldByName("rule");
  if (severity != nullptr && id != nullptr) {
    if (fields.GetEnumValue(message, severity) != v1::SEVERITY_UNSPECIFIED) return;
    const Rule* rule = rules::FindRule(fields.GetString(message, id));
    fields.SetEnumValue(&message, severity,
                        rule != nullptr ? rule->severity : v1::SEVERITY_WARNING);
    return;
  }
  for (int i = 0; i < type.field_count(); ++i) {
    const auto* field = type.field(i);
    if (field->message_type() == nullptr || field->is_map()) continue;
    if (!field->is_repeated()) {
      if (fields.HasField(message, field)) RateByCatalogue(*fields.MutableMessage(&message, field));
      continue;
    }
    for (int item = 0; item < fields.FieldSize(message, field); ++item) {
      RateByCatalogue(*fields.MutableRepeatedMessage(&message, field, item));
    }
  }
}

}  // namespace

absl::StatusOr<Remote> Remote::Open(const RemoteOptions& options) {
  const absl::StatusOr<absl::Duration> timeout = ParseGoDuration(options.timeout);
  if (!timeout.ok() || *timeout == absl::ZeroDuration()) {
    return InvalidField("--timeout", absl::StrCat(Quoted(options.timeout),
                                                  " is not a duration above 0, such as 30s"));
  }
  const auto credentials = Credentials(options);
  if (!credentials.ok()) return credentials.status();
  grpc::ChannelArguments arguments;
  // One result, such as a health check with all its machines, cannot be split.
  arguments.SetMaxReceiveMessageSize(256 << 20);
  // gRPC can lose a message when it replays a stream.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // Shared with the channel before it, a connection would still be backing off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // The lookup of a service config in DNS only delays the one call.
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  if (!options.tls_server_name.empty()) arguments.SetSslTargetNameOverride(options.tls_server_name);

  Remote remote;
  remote.server_ = options.server;
  remote.timeout_ = std::min(*timeout, absl::Hours(24 * 365));  // The deadline must not overflow.
  remote.connect_ = [server = options.server, credentials = *credentials, arguments] {
    return grpc::CreateCustomChannel(server, credentials, arguments);
  };
  return remote;
}

// A server that is shutting down ends a call as either code, and gRPC 1.51 now and then fails a
// connection that is fine. Each attempt has a channel of its own.
absl::Status Remote::WithRetries(const Attempt& attempt) const {
  const auto deadline = absl::ToChronoTime(absl::Now() + timeout_);
  grpc::Status result;
  for (int i = 0; i < kAttempts; ++i) {
    grpc::ClientContext context;
    context.set_deadline(deadline);
    result = attempt(connect_(), context);
    if (result.error_code() != grpc::UNAVAILABLE && result.error_code() != grpc::CANCELLED) break;
  }
  return Outcome(result, server_);
}

absl::Status Remote::Call(const std::string& method, const Message& request,
                          Message& response) const {
  const std::string path = absl::StrCat("/", v1::DecisionService::service_full_name(), "/", method);
  return WithRetries([&](const Channel& channel, grpc::ClientContext& context) {
    grpc::TemplatedGenericStub<Message, Message> stub(channel);
    const auto finished = std::make_shared<std::promise<grpc::Status>>();
    stub.UnaryCall(&context, path, grpc::StubOptions(), &request, &response,
                   [finished](grpc::Status status) { finished->set_value(std::move(status)); });
    return finished->get_future().get();
  });
}

absl::Status Remote::Decide(const ObjectSet& objects, const v1::DecideObjectsRequest& options,
                            v1::DecideObjectsResponse& response) const {
  const std::vector<v1::DecideObjectsRequest> parts = IntoMessages(objects, options);
  return WithRetries([&](const Channel& channel, grpc::ClientContext& context) {
    const auto stub = v1::DecisionService::NewStub(channel);
    const auto stream = stub->DecideObjects(&context);

    // Why a write failed comes with `Finish`.
    const auto write = [&stream](const v1::DecideObjectsRequest& part) {
      return stream->Write(part);
    };
    if (std::ranges::all_of(parts, write)) stream->WritesDone();

    response.Clear();
    for (v1::DecideObjectsResponse answer; stream->Read(&answer);) response.MergeFrom(answer);
    WithholdIfDoubtsWereSkipped(objects, options, response);
    RateByCatalogue(response);
    PutOwnWarningsFirst(objects, options, response);
    WithholdIfServerReadsMore(response);
    if (!options.describe_input() && !response.needs_more_fields()) {
      response.clear_input_description();
    }
    return stream->Finish();
  });
}

bool IsAnswer(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsFailedPrecondition(status) ||
         absl::IsResourceExhausted(status);
}

}  // namespace kverdict::cli
