#include "http/openapi.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <map>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/version.h"
#include "http/explain/query.h"
#include "http/wire/message.h"
#include "report/formats.h"
#include "values/json_writer.h"

namespace kverdict::server::http {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::EnumDescriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::MethodDescriptor;

constexpr absl::string_view kErrorName = "ConnectError";
constexpr absl::string_view kErrorSchema = R"({
  "type": "object", "required": ["code"], "description": "Why a call has failed.",
  "properties": {
    "code": {"type": "string", "description": "A gRPC code in lower case: `invalid_argument`."},
    "message": {"type": "string"},
    "details": {"type": "array", "items": {"type": "object", "properties": {
      "type": {"type": "string"},
      "value": {"type": "string", "description": "The message as protobuf, in unpadded base64."},
      "debug": {"$ref": "#/components/schemas/Error"}}}}}})";
constexpr absl::string_view kTimeoutParameter = R"({
  "name": "Connect-Timeout-Ms", "in": "header", "description": "When to give up, from now.",
  "schema": {"type": "integer", "minimum": 1, "maximum": 9999999999}})";
constexpr absl::string_view kObjectsBody = R"({
  "required": true, "description": "What `kubectl get -o json` or `-o yaml` prints.",
  "content": {"application/json": {"schema": {}}, "application/yaml": {"schema": {}}}})";

template <typename Declared>
std::string CommentOf(const Declared& declared) {
  google::protobuf::SourceLocation location;
  if (!declared.GetSourceLocation(&location)) return "";
  return absl::StrReplaceAll(absl::StripAsciiWhitespace(location.leading_comments),
                             {{"\n\n ", "\n\n"}, {"\n ", " "}});
}

template <typename Declared>
std::string NameOf(const Declared& declared) {
  return std::string(absl::StripPrefix(declared.full_name(), "kverdict.v1."));
}

class Writer {
 public:
  explicit Writer(const google::protobuf::DescriptorPool& pool) : pool_(pool) {}

  std::string Document() && {
    const auto& service = *pool_.FindServiceByName("kverdict.v1.DecisionService");
    json_.BeginObject().Key("openapi").String("3.1.0");
    json_.Key("info").BeginObject().Key("title").String("kverdict");
    json_.Key("version").String(service::Version());
    json_.Key("description").String(CommentOf(service)).End();
    json_.Key("paths").BeginObject();
    for (int i = 0; i < service.method_count(); ++i) {
      const MethodDescriptor& method = *service.method(i);
      method.client_streaming() ? Explain(*method.output_type()) : Rpc(method);
    }
    json_.End();
    Note(*pool_.FindMessageTypeByName("kverdict.v1.Error"));
    json_.Key("components").BeginObject().Key("schemas").BeginObject();
    json_.Key(kErrorName).Raw(kErrorSchema);
    for (const auto& [name, type] : messages_) Message(*type);
    for (const auto& [name, type] : enums_) Enum(*type);
    return std::move(json_).Take() + "\n";
  }

 private:
  void Rpc(const MethodDescriptor& method) {
    json_.Key(absl::StrCat("/", method.service()->full_name(), "/", method.name())).BeginObject();
    json_.Key("post").BeginObject().Key("operationId").String(method.name());
    json_.Key("description").String(CommentOf(method));
    json_.Key("parameters").BeginArray().Raw(kTimeoutParameter).End();
    json_.Key("requestBody").BeginObject().Key("required").Raw("true");
    BeginContent(Note(*method.input_type()));
    json_.End().End();
    BeginResponses(*method.output_type());
    json_.End().End().End().End().End();
  }

  void Explain(const Descriptor& answer) {
    json_.Key("/v1/explain").BeginObject().Key("post").BeginObject();
    json_.Key("operationId").String("Explain");
    json_.Key("description").String("Decides every subject among Kubernetes objects.");
    json_.Key("parameters").BeginArray().Raw(kTimeoutParameter);
    for (const Parameter& parameter : Parameters()) QueryParameter(parameter);
    json_.End().Key("requestBody").Raw(kObjectsBody);
    BeginResponses(answer);
    for (const report::Format& format : report::Formats()) {
      if (const absl::string_view type = format.media_type; type != kJsonType) {
        json_.Key(type).Raw("{}");
      }
    }
    json_.End().End().End().End().End();
  }

  void QueryParameter(const Parameter& parameter) {
    json_.BeginObject().Key("name").String(parameter.name).Key("in").String("query");
    json_.Key("description").String(parameter.meaning).Key("schema").BeginObject();
    if (parameter.shape == Parameter::Shape::kList) {
      json_.Key("type").String("array").Key("items").Raw(R"({"type": "string"})");
    } else {
      json_.Key("type").String(parameter.shape == Parameter::Shape::kSwitch ? "boolean" : "string");
    }
    if (parameter.name == "format") {
      json_.Key("enum").BeginArray();
      for (const report::Format& format : report::Formats()) json_.String(format.name);
      json_.End();
    }
    json_.End().End();
  }

  // Leaves the responses, the one for success and its content open.
  void BeginResponses(const Descriptor& answer) {
    json_.Key("responses").BeginObject();
    json_.Key("default").BeginObject().Key("description").String("A failure.");
    BeginContent(kErrorName);
    json_.End().End();
    json_.Key("200").BeginObject().Key("description").String("The answer, which may be a no.");
    BeginContent(Note(answer));
  }

  void BeginContent(absl::string_view schema) {
    json_.Key("content").BeginObject().Key(kJsonType).BeginObject().Key("schema").BeginObject();
    Refer(schema);
    json_.End().End();
  }

  void Refer(absl::string_view schema) {
    json_.Key("$ref").String(absl::StrCat("#/components/schemas/", schema));
  }

  // Lists a message and all that it holds for the schemas, and returns its name there.
  std::string Note(const Descriptor& type) {
    const bool has_schema = !type.options().map_entry();
    if (type.file()->package() == "kverdict.v1" &&
        (!has_schema || messages_.emplace(NameOf(type), &type).second)) {
      for (int i = 0; i < type.field_count(); ++i) {
        if (const Descriptor* inner = type.field(i)->message_type()) Note(*inner);
        if (const EnumDescriptor* inner = type.field(i)->enum_type()) {
          enums_.emplace(NameOf(*inner), inner);
        }
      }
    }
    return NameOf(type);
  }

  void Message(const Descriptor& type) {
    json_.Key(NameOf(type)).BeginObject().Key("type").String("object");
    json_.Key("description").String(CommentOf(type)).Key("properties").BeginObject();
    for (int i = 0; i < type.field_count(); ++i) Field(*type.field(i));
    json_.End().End();
  }

  void Field(const FieldDescriptor& field) {
    std::string comment = CommentOf(field);
    if (const auto* oneof = field.real_containing_oneof()) {
      absl::StrAppend(&comment, " Part of `", oneof->name(), "`, of which at most one is set.");
    }
    json_.Key(field.json_name()).BeginObject().Key("description").String(comment);
    if (field.is_map()) {
      json_.Key("type").String("object").Key("additionalProperties").BeginObject();
    } else if (field.is_repeated()) {
      json_.Key("type").String("array").Key("items").BeginObject();
    }
    Value(field.is_map() ? *field.message_type()->FindFieldByNumber(2) : field);
    if (field.is_repeated()) json_.End();
    json_.End();
  }

  void Value(const FieldDescriptor& field) {
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        return Scalar("integer", "int32");
      case FieldDescriptor::CPPTYPE_UINT32:
        return Scalar("integer", "int64");
      case FieldDescriptor::CPPTYPE_INT64:
      case FieldDescriptor::CPPTYPE_UINT64:
        // They are written as strings, and read as either.
        json_.Key("type").Raw(R"(["string", "integer"])").Key("format").String("int64");
        return;
      case FieldDescriptor::CPPTYPE_DOUBLE:
      case FieldDescriptor::CPPTYPE_FLOAT:
        return Scalar("number");
      case FieldDescriptor::CPPTYPE_BOOL:
        return Scalar("boolean");
      case FieldDescriptor::CPPTYPE_STRING:
        return Scalar("string", field.type() == FieldDescriptor::TYPE_BYTES ? "byte" : "");
      case FieldDescriptor::CPPTYPE_ENUM:
        return Refer(NameOf(*field.enum_type()));
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return MessageValue(*field.message_type());
    }
  }

  void MessageValue(const Descriptor& type) {
    const std::string name = NameOf(type);
    if (messages_.contains(name)) return Refer(name);
    if (name == "google.protobuf.Timestamp") return Scalar("string", "date-time");
    if (name == "google.protobuf.Struct") return Scalar("object");
    if (name == "google.protobuf.Duration") {
      Scalar("string");
      json_.Key("pattern").String(R"(^-?[0-9]+(\.[0-9]{1,9})?s$)");
    }
  }

  void Scalar(absl::string_view type, absl::string_view format = "") {
    json_.Key("type").String(type);
    if (!format.empty()) json_.Key("format").String(format);
  }

  void Enum(const EnumDescriptor& type) {
    std::string comment = CommentOf(type) + "\n";
    json_.Key(NameOf(type)).BeginObject().Key("type").String("string").Key("enum").BeginArray();
    for (int i = 0; i < type.value_count(); ++i) {
      json_.String(type.value(i)->name());
      absl::StrAppend(&comment, "\n- `", type.value(i)->name(), "`: ", CommentOf(*type.value(i)));
    }
    json_.End().Key("description").String(comment).End();
  }

  const google::protobuf::DescriptorPool& pool_;
  JsonWriter json_{JsonWriter::Layout::kIndented};
  std::map<std::string, const Descriptor*> messages_;
  std::map<std::string, const EnumDescriptor*> enums_;
};

std::string WriteDocument() {
  google::protobuf::FileDescriptorSet files;
  std::ignore = files.ParseFromString(std::string(ProtoDescriptors()));
  google::protobuf::DescriptorPool pool;
  for (const google::protobuf::FileDescriptorProto& file : files.file()) {
    std::ignore = pool.BuildFile(file);
  }
  return Writer(pool).Document();
}

}  // namespace

const std::string& OpenApiDocument() {
  static const std::string document = WriteDocument();
  return document;
}

}  // namespace kverdict::server::http
