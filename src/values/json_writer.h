#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"

namespace kverdict {

// Writes JSON, with its commas and escapes. Text must be UTF-8.
//
//   JsonWriter json;
//   json.BeginObject().Key("ids").BeginArray().Number(1).Number(2).End().End();
//   std::move(json).Take();  // {"ids":[1,2]}
class JsonWriter {
 public:
  enum class Layout : uint8_t { kCompact, kIndented };  // Indented: an entry a line, by one space.

  explicit JsonWriter(Layout layout = Layout::kCompact) : layout_(layout) {}

  JsonWriter& BeginObject() { return Begin('{', '}'); }
  JsonWriter& BeginArray() { return Begin('[', ']'); }
  // Closes the innermost object or array. One must be open.
  JsonWriter& End();

  // In an object, before each value.
  JsonWriter& Key(absl::string_view key);

  JsonWriter& String(absl::string_view text);
  JsonWriter& Number(int64_t number);
  JsonWriter& Null();
  // A value that is JSON already.
  JsonWriter& Raw(absl::string_view json);

  // The text, with all that is still open closed.
  std::string Take() &&;

 private:
  JsonWriter& Begin(char opener, char closer);
  void StartEntry();
  void BreakLine();
  void Put(char c);
  void Put(absl::string_view text);
  void PutEscaped(absl::string_view text);
  // Where to write that many further bytes.
  char* Extend(size_t bytes);
  void Grow(size_t bytes);

  Layout layout_;
  // Most pieces are a few bytes, and cost less to copy into room that is there than to append.
  std::string buffer_;
  size_t size_ = 0;      // Of the text in it.
  std::string closers_;  // Of what is open, the innermost last.
  bool after_key_ = false;
  bool has_entry_ = false;  // Of the innermost object or array.
};

}  // namespace kverdict
