#include "values/json_writer.h"

#include "absl/strings/str_cat.h"
#include "values/text.h"

namespace kverdict {

JsonWriter& JsonWriter::Begin(char opener, char closer) {
  constexpr size_t kUsualBytes = 256;
  if (text_.empty()) text_.reserve(kUsualBytes);
  StartEntry();
  text_ += opener;
  closers_ += closer;
  has_entry_ = false;
  return *this;
}

JsonWriter& JsonWriter::End() {
  const char closer = closers_.back();
  closers_.pop_back();
  if (has_entry_ && layout_ == Layout::kIndented) BreakLine();
  text_ += closer;
  has_entry_ = true;
  return *this;
}

JsonWriter& JsonWriter::Key(absl::string_view key) {
  String(key);
  text_ += ':';
  if (layout_ == Layout::kIndented) text_ += ' ';
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::String(absl::string_view text) {
  StartEntry();
  AppendJsonString(text_, text);
  return *this;
}

JsonWriter& JsonWriter::Number(int64_t number) {
  StartEntry();
  absl::StrAppend(&text_, number);
  return *this;
}

JsonWriter& JsonWriter::Raw(absl::string_view json) {
  StartEntry();
  text_.append(json.data(), json.size());
  return *this;
}

JsonWriter& JsonWriter::Null() {
  StartEntry();
  text_ += "null";
  return *this;
}

std::string JsonWriter::Take() && {
  while (!closers_.empty()) End();
  return std::move(text_);
}

void JsonWriter::StartEntry() {
  if (std::exchange(after_key_, false) || closers_.empty()) return;
  if (std::exchange(has_entry_, true)) text_ += ',';
  if (layout_ == Layout::kIndented) BreakLine();
}

void JsonWriter::BreakLine() {
  text_ += '\n';
  text_.append(closers_.size(), ' ');
}

}  // namespace kverdict
