#include "input/encoding.h"

#include <utf8proc.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "input/text.h"
#include "values/errors.h"

namespace kverdict::cli {
namespace {

constexpr absl::string_view kMark = "\xEF\xBB\xBF";

enum class Encoding : uint8_t { kUtf8, kUtf16LittleEndian, kUtf16BigEndian };

// Without a mark, UTF-16 shows in the zero halves of the first characters, which are ASCII.
Encoding Detect(absl::string_view head) {
  if (absl::StartsWith(head, "\xFF\xFE")) return Encoding::kUtf16LittleEndian;
  if (absl::StartsWith(head, "\xFE\xFF")) return Encoding::kUtf16BigEndian;
  if (head.size() >= 4 && head[1] == 0 && head[3] == 0) return Encoding::kUtf16LittleEndian;
  if (head.size() >= 4 && head[0] == 0 && head[2] == 0) return Encoding::kUtf16BigEndian;
  return Encoding::kUtf8;
}

char32_t UnitAt(absl::string_view bytes, size_t offset, Encoding encoding) {
  const char32_t first = static_cast<unsigned char>(bytes[offset]);
  const char32_t second = static_cast<unsigned char>(bytes[offset + 1]);
  return encoding == Encoding::kUtf16BigEndian ? first << 8 | second : second << 8 | first;
}

// Not iconv: its UTF-16 module is missing from small container images.
absl::StatusOr<Buffer> FromUtf16(absl::string_view bytes, Encoding encoding) {
  Buffer out;
  std::string character;
  size_t at = 0;
  for (; at + 2 <= bytes.size(); at += 2) {
    char32_t code = UnitAt(bytes, at, encoding);
    if (IsLowSurrogate(code)) break;
    if (IsHighSurrogate(code)) {
      const char32_t low = at + 4 <= bytes.size() ? UnitAt(bytes, at + 2, encoding) : 0;
      if (!IsLowSurrogate(low)) break;
      code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
      at += 2;
    }
    character.clear();
    AppendUtf8(code, character);
    out.Append(character);
  }
  if (at == bytes.size()) return out;
  return ErrorAtLine(LineAt(out.view(), out.view().size()), "invalid UTF-16");
}

size_t FindLaterMark(absl::string_view text) {
  size_t at = text.find(kMark, 1);
  while (at != absl::string_view::npos && text[at - 1] != '\n') at = text.find(kMark, at + 1);
  return at;
}

Buffer WithoutMarks(Buffer bytes) {
  absl::string_view rest = bytes.view();
  if (!absl::StartsWith(rest, kMark) && FindLaterMark(rest) == absl::string_view::npos)
    return bytes;
  Buffer out;
  while (!rest.empty()) {
    absl::ConsumePrefix(&rest, kMark);
    const absl::string_view part = rest.substr(0, FindLaterMark(rest));
    out.Append(part);
    rest.remove_prefix(part.size());
  }
  return out;
}

}  // namespace

void AppendUtf8(char32_t code, std::string& out) {
  if (code < 0x80) return out.push_back(static_cast<char>(code));
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  out.append(reinterpret_cast<const char*>(bytes.data()), static_cast<size_t>(size));
}

absl::Status RefuseBinary(absl::string_view head) {
  head = head.substr(0, 512);
  const absl::string_view zero("\0\0", Detect(head) == Encoding::kUtf8 ? 1 : 2);
  for (size_t at = 0; at < head.size(); at += zero.size()) {
    if (head.substr(at, zero.size()) == zero) {
      return absl::InvalidArgumentError("not UTF-8 or UTF-16 text");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Buffer> ToUtf8(Buffer bytes) {
  KVERDICT_RETURN_IF_ERROR(RefuseBinary(bytes.view()));
  const Encoding encoding = Detect(bytes.view());
  if (encoding == Encoding::kUtf8) return WithoutMarks(std::move(bytes));
  absl::StatusOr<Buffer> converted = FromUtf16(bytes.view(), encoding);
  if (!converted.ok()) return converted;
  return WithoutMarks(*std::move(converted));
}

}  // namespace kverdict::cli
