#include "report/structured.h"

#include <simdjson.h>
#include <yaml.h>

#include <new>
#include <string_view>

#include "absl/strings/ascii.h"
#include "codec/json.h"
#include "input/yaml_scalar.h"

namespace kverdict::report {
namespace {

// Whether every YAML reader takes `text` for a string even without quotes.
bool ReadsAsString(std::string_view text) {
  std::string json;
  return !text.empty() && absl::ascii_isalpha(text.front()) &&
         cli::AppendPlainScalar({text.data(), text.size()}, json) && json.front() == '"';
}

class YamlWriter {
 public:
  YamlWriter() {
    if (yaml_emitter_initialize(&emitter_) == 0) throw std::bad_alloc();
    yaml_emitter_set_output(&emitter_, &Append, &yaml_);
    yaml_emitter_set_width(&emitter_, -1);
  }
  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;
  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  absl::StatusOr<std::string> Document(simdjson::dom::element root) {
    Emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    Emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    Node(root);
    Emit(yaml_document_end_event_initialize(&event_, 1));
    Emit(yaml_stream_end_event_initialize(&event_));
    if (failed_) return absl::InternalError("the answer cannot be written as YAML");
    return std::move(yaml_);
  }

 private:
  static int Append(void* yaml, unsigned char* bytes, size_t size) {
    static_cast<std::string*>(yaml)->append(reinterpret_cast<const char*>(bytes), size);
    return 1;
  }

  void Emit(int initialized) {
    if (initialized == 0 || yaml_emitter_emit(&emitter_, &event_) == 0) failed_ = true;
  }

  void Scalar(std::string_view text, bool plain) {
    Emit(yaml_scalar_event_initialize(
        &event_, nullptr, nullptr, reinterpret_cast<const yaml_char_t*>(text.data()),
        static_cast<int>(text.size()), 1, 1,
        plain ? YAML_ANY_SCALAR_STYLE : YAML_DOUBLE_QUOTED_SCALAR_STYLE));
  }

  void Node(simdjson::dom::element node) {
    if (simdjson::dom::object members; node.get(members) == simdjson::SUCCESS) {
      Emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1,
                                               YAML_BLOCK_MAPPING_STYLE));
      for (const auto [key, value] : members) {
        Scalar(key, ReadsAsString(key));
        Node(value);
      }
      Emit(yaml_mapping_end_event_initialize(&event_));
    } else if (simdjson::dom::array items; node.get(items) == simdjson::SUCCESS) {
      Emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1,
                                                YAML_BLOCK_SEQUENCE_STYLE));
      for (const simdjson::dom::element item : items) Node(item);
      Emit(yaml_sequence_end_event_initialize(&event_));
    } else if (std::string_view text; node.get(text) == simdjson::SUCCESS) {
      Scalar(text, ReadsAsString(text));
    } else {
      Scalar(simdjson::minify(node), true);
    }
  }

  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::string yaml_;
  bool failed_ = false;
};

}  // namespace

absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message) {
  return codec::IndentedJson(message);
}

absl::StatusOr<std::string> ToYaml(const google::protobuf::Message& message) {
  const absl::StatusOr<std::string> json = ToJson(message);
  return json.ok() ? JsonToYaml(*json) : json;
}

absl::StatusOr<std::string> JsonToYaml(const std::string& json) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const simdjson::error_code error = parser.parse(json).get(root); error != simdjson::SUCCESS) {
    return absl::InternalError(simdjson::error_message(error));
  }
  return YamlWriter().Document(root);
}

}  // namespace kverdict::report
