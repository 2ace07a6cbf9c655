#include "input/yaml_to_json.h"

#include <simdjson.h>
#include <yaml.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "input/input_limits.h"
#include "input/text.h"
#include "input/yaml_scalar.h"
#include "values/text.h"

namespace kverdict::cli {
namespace {

constexpr absl::string_view kTemplateHint =
    "; an unquoted {{ ... }} is a template placeholder, so render the template first";

constexpr absl::string_view kNoBreakSpace = "\xC2\xA0";
constexpr absl::string_view kNoBreakSpaceHint =
    "; replace the no-break spaces, which come from copying a web page, with plain ones";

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

// Writes JSON as libyaml's events arrive, without building a tree.
class JsonWriter {
 public:
  explicit JsonWriter(ConvertedYaml& converted) : converted_(converted) {}

  // False once `status()` is an error.
  bool Write(const yaml_event_t& event) {
    line_ = event.start_mark.line + 1;
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        return Scalar(event);
      case YAML_ALIAS_EVENT:
        return Alias(View(event.data.alias.anchor));
      case YAML_MAPPING_START_EVENT:
        return Open('{', View(event.data.mapping_start.anchor));
      case YAML_SEQUENCE_START_EVENT:
        return Open('[', View(event.data.sequence_start.anchor));
      case YAML_MAPPING_END_EVENT:
        return FinishMapping() && Close('}');
      case YAML_SEQUENCE_END_EVENT:
        return Close(']');
      case YAML_DOCUMENT_END_EVENT:
        if (json_ != "null") {
          converted_.documents.push_back({std::move(json_), first_line_, std::move(item_lines_)});
        }
        item_lines_.clear();
        json_.clear();
        anchors_ = {};
        return true;
      default:
        return true;
    }
  }

  const absl::Status& status() const { return status_; }

 private:
  enum class Next : uint8_t { kItem, kKey, kValue, kMergedValue };

  struct Collection {
    Next next;
    size_t start;      // In `json_`.
    size_t first_key;  // In `keys_`.
    size_t height;     // The levels of nesting that it holds, itself included.
    std::string anchor;
    std::vector<std::string> merged;  // The values of its `<<` keys.
  };
  struct Key {
    size_t start, size, line;
  };
  struct Anchored {
    std::string json;
    size_t height;
  };

  bool Fail(absl::string_view problem) {
    status_ = ErrorAtLine(line_, problem);
    return false;
  }

  bool ChargeCopy(size_t bytes) {
    converted_.alias_bytes += bytes;
    return converted_.alias_bytes <= kMaxAliasBytes || Fail(kAliasesExceeded);
  }

  bool Expects(Next next) const { return !open_.empty() && open_.back().next == next; }
  absl::string_view Text(const Key& key) const { return {json_.data() + key.start, key.size}; }

  // Before an object is written.
  void NoteLine() {
    if (open_.empty()) first_line_ = static_cast<uint32_t>(line_);
    if (open_.size() > 2 || !Expects(Next::kItem)) return;
    const bool in_items = open_.front().next == Next::kValue && Text(keys_.back()) == R"("items")";
    if (open_.size() == 1 || in_items) item_lines_.push_back(static_cast<uint32_t>(line_));
  }

  // Every member ends with a comma; `Close` takes the last one back.
  bool EndNode(size_t start, size_t height, absl::string_view anchor) {
    if (!anchor.empty()) {
      if (!ChargeCopy(json_.size() - start)) return false;
      anchors_[anchor] = {json_.substr(start), height};
    }
    if (open_.empty()) return true;
    Collection& parent = open_.back();
    if (parent.next == Next::kKey) return EndKey(start);
    if (parent.next == Next::kMergedValue) {
      parent.merged.push_back(json_.substr(start));
      parent.height = std::max(parent.height, height);
      json_.resize(start);
    } else {
      parent.height = std::max(parent.height, height + 1);
      json_ += ',';
    }
    if (parent.next != Next::kItem) parent.next = Next::kKey;
    return true;
  }

  bool EndKey(size_t start) {
    const char first = json_[start];
    if (first == '{' || first == '[') {
      return Fail(absl::StrCat("a mapping or a list is used as a key", kTemplateHint));
    }
    if (first == 'n') return Fail("a key is empty or null");
    if (first != '"') {
      json_.insert(start, 1, '"');
      json_ += '"';
    }
    keys_.push_back({start, json_.size() - start, line_});
    json_ += ':';
    open_.back().next = Next::kValue;
    return true;
  }

  bool Scalar(const yaml_event_t& event) {
    const absl::string_view text = ScalarText(event);
    const size_t start = json_.size();
    if (!TypeIsInferred(event)) {
      AppendJsonString(json_, text);
    } else if (text == "<<" && Expects(Next::kKey)) {
      open_.back().next = Next::kMergedValue;
      return true;
    } else if (Expects(Next::kKey) && absl::StrContains(text, kNoBreakSpace)) {
      // As indentation they are valid YAML, which moves the key out of its mapping unnoticed.
      return Fail(absl::StrCat("a key holds a no-break space", kNoBreakSpaceHint));
    } else if (!AppendPlainScalar(text, json_)) {
      return Fail(absl::StrCat(text, " is not a number that Kubernetes can hold"));
    }
    return EndNode(start, 0, View(event.data.scalar.anchor));
  }

  bool Alias(absl::string_view name) {
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      return Fail(absl::StrCat("the alias *", Echo(name), " has no finished anchor before it"));
    }
    const Anchored& node = found->second;
    const size_t shared_levels = Expects(Next::kMergedValue) ? 1 : 0;
    if (open_.size() + node.height - shared_levels > kMaxNesting) return Fail(kNestingExceeded);
    if (!ChargeCopy(node.json.size())) return false;
    const size_t start = json_.size();
    if (node.json.front() == '{') NoteLine();
    json_ += node.json;
    return EndNode(start, node.height, "");
  }

  bool Open(char bracket, absl::string_view anchor) {
    if (open_.size() == kMaxNesting) return Fail(kNestingExceeded);
    if (bracket == '{') NoteLine();
    const Next next = bracket == '{' ? Next::kKey : Next::kItem;
    open_.push_back({next, json_.size(), keys_.size(), 1, std::string(anchor), {}});
    json_ += bracket;
    return true;
  }

  bool Close(char bracket) {
    if (json_.back() == ',') json_.pop_back();
    json_ += bracket;
    const Collection closed = std::move(open_.back());
    open_.pop_back();
    keys_.resize(closed.first_key);
    return EndNode(closed.start, closed.height, closed.anchor);
  }

  bool FinishMapping() {
    const Collection& mapping = open_.back();
    const auto first = keys_.begin() + static_cast<ptrdiff_t>(mapping.first_key);
    const auto not_before = [this](const Key& a, const Key& b) { return Text(a) >= Text(b); };
    // kubectl prints keys in order, and then none can repeat.
    const bool ordered = std::adjacent_find(first, keys_.end(), not_before) == keys_.end();
    if (ordered && mapping.merged.empty()) return true;

    absl::flat_hash_set<std::string> present;
    for (auto key = first; key != keys_.end(); ++key) {
      if (present.emplace(Text(*key)).second || IsRedacted(Text(*key))) continue;
      line_ = key->line;
      return Fail(absl::StrCat("the key ", Echo(Text(*key)), " is given twice",
                               open_.size() == 1 ? "; is a --- missing between two objects?" : ""));
    }
    return std::all_of(mapping.merged.begin(), mapping.merged.end(),
                       [&](const std::string& value) { return MergeValue(value, present); });
  }

  bool MergeValue(const std::string& value, absl::flat_hash_set<std::string>& present) {
    if (!ChargeCopy(value.size())) return false;
    simdjson::dom::element root;
    if (merge_parser_.parse(value).get(root) != simdjson::SUCCESS) {
      return Fail("the value of << cannot be read");
    }
    simdjson::dom::array sources;
    if (root.get(sources) != simdjson::SUCCESS) return MergeMapping(root, present);
    for (const simdjson::dom::element source : sources) {
      if (!MergeMapping(source, present)) return false;
    }
    return true;
  }

  // The mapping's own keys win, then those of earlier sources.
  bool MergeMapping(simdjson::dom::element source, absl::flat_hash_set<std::string>& present) {
    simdjson::dom::object members;
    if (source.get(members) != simdjson::SUCCESS) {
      return Fail("the value of << is neither a mapping nor a list of mappings");
    }
    for (const auto [name, value] : members) {
      std::string key;
      AppendJsonString(key, {name.data(), name.size()});
      if (present.insert(key).second)
        absl::StrAppend(&json_, key, ":", simdjson::minify(value), ",");
    }
    return true;
  }

  ConvertedYaml& converted_;
  absl::Status status_;
  size_t line_ = 1;
  std::string json_;
  uint32_t first_line_ = 0;
  std::vector<uint32_t> item_lines_;
  std::vector<Collection> open_;
  std::vector<Key> keys_;  // Of the open mappings.
  absl::flat_hash_map<std::string, Anchored> anchors_;
  simdjson::dom::parser merge_parser_;
};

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
  if (yaml.empty()) return absl::OkStatus();
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const absl::Cleanup delete_parser = [&parser] { yaml_parser_delete(&parser); };
  yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(yaml.data()),
                               yaml.size());
  JsonWriter writer(converted);
  while (true) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) return SyntaxError(parser, yaml);
    const absl::Cleanup delete_event = [&event] { yaml_event_delete(&event); };
    if (event.type == YAML_STREAM_END_EVENT || !writer.Write(event)) return writer.status();
  }
}

}  // namespace kverdict::cli
