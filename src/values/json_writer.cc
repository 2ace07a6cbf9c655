#include "values/json_writer.h"

#include <algorithm>
#include <array>

#include "absl/base/attributes.h"
#include "absl/strings/str_cat.h"
#include "values/text.h"

namespace kverdict {
namespace {

// The bytes that need no escape.
constexpr std::array<bool, 256> kIsPlain = [] {
  std::array<bool, 256> plain = {};
  for (size_t byte = ' '; byte < plain.size(); ++byte) plain[byte] = byte != '"' && byte != '\\';
  return plain;
}();

}  // namespace

// What is rare is not inlined, so that the usual case saves no registers for it.
ABSL_ATTRIBUTE_NOINLINE void JsonWriter::Grow(size_t bytes) {
  constexpr size_t kSpareBytes = 320;
  // The string doubles its own capacity, and what is not written to takes no memory.
  buffer_.resize(size_ + bytes + kSpareBytes);
}

ABSL_ATTRIBUTE_NOINLINE void JsonWriter::BreakLine() {
  Put('\n');
  std::fill_n(Extend(closers_.size()), closers_.size(), ' ');
}

ABSL_ATTRIBUTE_NOINLINE void JsonWriter::PutEscaped(absl::string_view text) {
  std::string escaped;
  AppendJsonString(escaped, text);
  Put(escaped);
}

char* JsonWriter::Extend(size_t bytes) {
  if (size_ + bytes > buffer_.size()) [[unlikely]] {
    Grow(bytes);
  }
  return buffer_.data() + std::exchange(size_, size_ + bytes);
}

void JsonWriter::Put(char c) { *Extend(1) = c; }

void JsonWriter::Put(absl::string_view text) { std::ranges::copy(text, Extend(text.size())); }

JsonWriter& JsonWriter::Begin(char opener, char closer) {
  StartEntry();
  Put(opener);
  closers_ += closer;
  has_entry_ = false;
  return *this;
}

JsonWriter& JsonWriter::End() {
  const char closer = closers_.back();
  closers_.pop_back();
  if (has_entry_ && layout_ == Layout::kIndented) BreakLine();
  Put(closer);
  has_entry_ = true;
  return *this;
}

JsonWriter& JsonWriter::Key(absl::string_view key) {
  String(key);
  Put(':');
  if (layout_ == Layout::kIndented) Put(' ');
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::String(absl::string_view text) {
  StartEntry();
  char* out = Extend(text.size() + 2);
  *out++ = '"';
  bool plain = true;
  for (const char c : text) {
    plain &= kIsPlain[static_cast<unsigned char>(c)];
    *out++ = c;
  }
  *out = '"';
  if (plain) return *this;
  size_ -= text.size() + 2;
  PutEscaped(text);
  return *this;
}

JsonWriter& JsonWriter::Number(int64_t number) {
  StartEntry();
  Put(absl::AlphaNum(number).Piece());
  return *this;
}

JsonWriter& JsonWriter::Raw(absl::string_view json) {
  StartEntry();
  Put(json);
  return *this;
}

JsonWriter& JsonWriter::Null() {
  StartEntry();
  Put("null");
  return *this;
}

std::string JsonWriter::Take() && {
  while (!closers_.empty()) End();
  buffer_.resize(size_);
  return std::move(buffer_);
}

void JsonWriter::StartEntry() {
  if (std::exchange(after_key_, false) || closers_.empty()) return;
  if (std::exchange(has_entry_, true)) Put(',');
  if (layout_ == Layout::kIndented) BreakLine();
}

}  // namespace kverdict
