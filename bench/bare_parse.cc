// The least that reading a dump can cost: simdjson's DOM of it, or libyaml's events.

#include <simdjson.h>
#include <yaml.h>

#include <cstdio>
#include <string_view>

namespace {

bool ParseJson(const char* path) {
  simdjson::dom::parser parser;
  return parser.load(path).error() == simdjson::SUCCESS;
}

bool ParseYaml(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) return false;
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_file(&parser, file);
  bool ended = false;
  for (yaml_event_t event; !ended && yaml_parser_parse(&parser, &event) != 0;) {
    ended = event.type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
  }
  yaml_parser_delete(&parser);
  return std::fclose(file) == 0 && ended;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: bench_bare_parse FILE.json|FILE.yaml\n", stderr);
    return 2;
  }
  const char* path = argv[1];
  if (std::string_view(path).ends_with(".yaml") ? ParseYaml(path) : ParseJson(path)) return 0;
  std::fprintf(stderr, "%s: cannot be read or parsed\n", path);
  return 1;
}
