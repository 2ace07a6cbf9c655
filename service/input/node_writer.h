// What YAML's nodes mean as JSON, whichever parser has found them.
#pragma once

#include <simdjson.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "input/yaml_to_json.h"

namespace kverdict::cli {

inline constexpr absl::string_view kTemplateHint =
    "; an unquoted {{ ... }} is a template placeholder, so render the template first";

inline constexpr absl::string_view kNoBreakSpace = "\xC2\xA0";
inline constexpr absl::string_view kNoBreakSpaceHint =
    "; replace the no-break spaces, which come from copying a web page, with plain ones";

// Writes JSON as the nodes arrive, without building a tree. A method that returns false has made
// `status()` an error, and the writer must then be given no more.
class NodeWriter {
 public:
  explicit NodeWriter(ConvertedYaml& converted) : converted_(converted) {}

  // Where the next node starts, from 1.
  void SetLine(size_t line) { line_ = line; }

  // Without `infer_type` it is a string.
  bool Scalar(absl::string_view text, bool infer_type, absl::string_view anchor = "");
  bool Alias(absl::string_view name);
  // `bracket` is JSON's, for a mapping or a sequence.
  bool Open(char bracket, absl::string_view anchor = "");
  bool Close(char bracket);
  void EndDocument();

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

  bool Expects(Next next) const { return !open_.empty() && open_.back().next == next; }
  absl::string_view Text(const Key& key) const { return {json_.data() + key.start, key.size}; }

  bool Fail(absl::string_view problem);
  bool ChargeCopy(size_t bytes);
  void NoteLine();
  bool EndNode(size_t start, size_t height, absl::string_view anchor);
  bool EndKey(size_t start);
  bool FinishMapping();
  bool MergeValue(const std::string& value, absl::flat_hash_set<std::string>& present);
  bool MergeMapping(simdjson::dom::element source, absl::flat_hash_set<std::string>& present);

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

}  // namespace kverdict::cli
