#include "input/node_writer.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "input/input_limits.h"
#include "input/yaml_scalar.h"
#include "values/text.h"

namespace kverdict::cli {

void NodeWriter::EndDocument() {
  if (json_ != "null") {
    converted_.documents.push_back({std::move(json_), first_line_, std::move(item_lines_)});
  }
  item_lines_.clear();
  json_.clear();
  anchors_ = {};
}

bool NodeWriter::Fail(absl::string_view problem) {
  status_ = ErrorAtLine(line_, problem);
  return false;
}

bool NodeWriter::ChargeCopy(size_t bytes) {
  converted_.alias_bytes += bytes;
  return converted_.alias_bytes <= kMaxAliasBytes || Fail(kAliasesExceeded);
}

// Before an object is written.
void NodeWriter::NoteLine() {
  if (open_.empty()) first_line_ = static_cast<uint32_t>(line_);
  if (open_.size() > 2 || !Expects(Next::kItem)) return;
  const bool in_items = open_.front().next == Next::kValue && Text(keys_.back()) == R"("items")";
  if (open_.size() == 1 || in_items) item_lines_.push_back(static_cast<uint32_t>(line_));
}

// Every member ends with a comma; `Close` takes the last one back.
bool NodeWriter::EndNode(size_t start, size_t height, absl::string_view anchor) {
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

bool NodeWriter::EndKey(size_t start) {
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

bool NodeWriter::Scalar(absl::string_view text, bool infer_type, absl::string_view anchor) {
  const size_t start = json_.size();
  if (!infer_type) {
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
  return EndNode(start, 0, anchor);
}

bool NodeWriter::Alias(absl::string_view name) {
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

bool NodeWriter::Open(char bracket, absl::string_view anchor) {
  if (open_.size() == kMaxNesting) return Fail(kNestingExceeded);
  if (bracket == '{') NoteLine();
  const Next next = bracket == '{' ? Next::kKey : Next::kItem;
  open_.push_back({next, json_.size(), keys_.size(), 1, std::string(anchor), {}});
  json_ += bracket;
  return true;
}

bool NodeWriter::Close(char bracket) {
  if (bracket == '}' && !FinishMapping()) return false;
  if (json_.back() == ',') json_.pop_back();
  json_ += bracket;
  const Collection closed = std::move(open_.back());
  open_.pop_back();
  keys_.resize(closed.first_key);
  return EndNode(closed.start, closed.height, closed.anchor);
}

bool NodeWriter::FinishMapping() {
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

bool NodeWriter::MergeValue(const std::string& value, absl::flat_hash_set<std::string>& present) {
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
bool NodeWriter::MergeMapping(simdjson::dom::element source,
                              absl::flat_hash_set<std::string>& present) {
  simdjson::dom::object members;
  if (source.get(members) != simdjson::SUCCESS) {
    return Fail("the value of << is neither a mapping nor a list of mappings");
  }
  for (const auto [name, value] : members) {
    std::string key;
    AppendJsonString(key, {name.data(), name.size()});
    if (present.insert(key).second) absl::StrAppend(&json_, key, ":", simdjson::minify(value), ",");
  }
  return true;
}

}  // namespace kverdict::cli
