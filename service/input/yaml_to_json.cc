#include "input/yaml_to_json.h"

#include <yaml.h>

#include <new>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "input/block_yaml.h"
#include "input/node_writer.h"
#include "input/text.h"

namespace kverdict::cli {
namespace {

absl::string_view View(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

absl::string_view ScalarText(const yaml_event_t& event) {
  return {reinterpret_cast<const char*>(event.data.scalar.value), event.data.scalar.length};
}

bool TypeIsInferred(const yaml_event_t& event) {
  if (event.data.scalar.tag == nullptr) return event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
  const absl::string_view tag = View(event.data.scalar.tag);
  return tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG || tag == YAML_BOOL_TAG ||
         tag == YAML_NULL_TAG;
}

bool Write(const yaml_event_t& event, NodeWriter& writer) {
  writer.SetLine(event.start_mark.line + 1);
  switch (event.type) {
    case YAML_SCALAR_EVENT:
      return writer.Scalar(ScalarText(event), TypeIsInferred(event),
                           View(event.data.scalar.anchor));
    case YAML_ALIAS_EVENT:
      return writer.Alias(View(event.data.alias.anchor));
    case YAML_MAPPING_START_EVENT:
      return writer.Open('{', View(event.data.mapping_start.anchor));
    case YAML_SEQUENCE_START_EVENT:
      return writer.Open('[', View(event.data.sequence_start.anchor));
    case YAML_MAPPING_END_EVENT:
      return writer.Close('}');
    case YAML_SEQUENCE_END_EVENT:
      return writer.Close(']');
    case YAML_DOCUMENT_END_EVENT:
      writer.EndDocument();
      return true;
    default:
      return true;
  }
}

// libyaml's words say what it met, not how that came to be there.
absl::string_view LikelyCause(absl::string_view yaml, size_t line) {
  const absl::string_view text = LineText(yaml, line);
  if (absl::StartsWith(text, "```")) return "; remove the Markdown fence";
  if (absl::StartsWith(yaml, "//") || absl::StartsWith(yaml, "/*")) {
    return "; neither JSON nor YAML has comments such as that on line 1";
  }
  if (absl::StrContains(text, "{{")) return kTemplateHint;
  if (absl::StrContains(text.substr(0, text.find_first_not_of(" \t")), '\t')) {
    return "; indent with spaces, not tabs";
  }
  if (absl::StrContains(text, kNoBreakSpace) ||
      (line > 1 && absl::StrContains(LineText(yaml, line - 1), kNoBreakSpace))) {
    return kNoBreakSpaceHint;
  }
  return "";
}

absl::Status SyntaxError(const yaml_parser_t& parser, absl::string_view yaml) {
  if (parser.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  if (parser.error == YAML_READER_ERROR) {
    return ErrorAtLine(LineAt(yaml, parser.problem_offset),
                       absl::StrCat(parser.problem, "; save the file as plain UTF-8 text"));
  }
  const size_t line = parser.problem_mark.line + 1;
  const size_t context_line = parser.context_mark.line + 1;
  std::string problem = absl::StrCat("invalid YAML: ", parser.problem);
  if (parser.context != nullptr) {
    absl::StrAppend(&problem, " ", parser.context);
    if (context_line != line) absl::StrAppend(&problem, " that starts at line ", context_line);
  }
  return ErrorAtLine(line, absl::StrCat(problem, LikelyCause(yaml, line)));
}

}  // namespace

absl::Status YamlToJson(absl::string_view yaml, ConvertedYaml& converted) {
  std::optional<ConvertedYaml> block = BlockYamlToJson(yaml);
  if (!block.has_value()) return AnyYamlToJson(yaml, converted);
  converted = *std::move(block);
  return absl::OkStatus();
}

absl::Status AnyYamlToJson(absl::string_view yaml, ConvertedYaml& converted) {
  if (yaml.empty()) return absl::OkStatus();
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const absl::Cleanup delete_parser = [&parser] { yaml_parser_delete(&parser); };
  yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(yaml.data()),
                               yaml.size());
  NodeWriter writer(converted);
  while (true) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) return SyntaxError(parser, yaml);
    const absl::Cleanup delete_event = [&event] { yaml_event_delete(&event); };
    if (event.type == YAML_STREAM_END_EVENT || !Write(event, writer)) return writer.status();
  }
}

}  // namespace kverdict::cli
