// The generated code serializes a message, and its binary format is turned into JSON: that is
// several times quicker than asking for each field by reflection. A value whose spelling is
// protobuf's own choice, such as a double or a rare character, is left to its codec.

#include "codec/quick_writer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <string_view>
#include <vector>

#include "codec/schema.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/wrappers.pb.h"
#include "values/time.h"

namespace kverdict::codec {
namespace {

// Bytes that protobuf has just serialized, so they are well formed.
class Wire {
 public:
  explicit Wire(std::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  bool empty() const { return at_ == end_; }
  std::string_view rest() const { return {at_, static_cast<size_t>(end_ - at_)}; }

  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const auto byte = static_cast<uint8_t>(*at_++);
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
  }

  // Passes the next tag if it is this one.
  bool Consume(uint64_t tag) {
    Wire ahead = *this;
    if (empty() || ahead.Varint() != tag) return false;
    *this = ahead;
    return true;
  }

  Wire Take(size_t size) {
    at_ += size;
    return Wire({at_ - size, size});
  }
  Wire Delimited() { return Take(Varint()); }

 private:
  const char* at_;
  const char* end_;
};

constexpr bool IsPlain(char c) {
  return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<' && c != '>';
}

// The length of the run of plain characters that starts `text`.
size_t PlainLength(std::string_view text) {
  using Block = unsigned char __attribute__((vector_size(16)));
  size_t length = 0;
  for (Block block = {}; length + sizeof block <= text.size(); length += sizeof block) {
    std::memcpy(&block, text.data() + length, sizeof block);
    const auto marks =
        std::bit_cast<std::array<uint64_t, 2>>((block < ' ') | (block > '~') | (block == '"') |
                                               (block == '\\') | (block == '<') | (block == '>'));
    if ((marks[0] | marks[1]) != 0) break;
  }
  while (length < text.size() && IsPlain(text[length])) ++length;
  return length;
}

// Empty for a character that is left to protobuf.
std::string_view EscapeOf(char c) {
  switch (c) {
    case '"':
      return R"(\")";
    case '\\':
      return R"(\\)";
    case '\n':
      return R"(\n)";
    case '<':
      return R"(\u003c)";
    case '>':
      return R"(\u003e)";
    default:
      return "";
  }
}

class Writer {
 public:
  Writer(Layout layout, std::string& out) : indented_(layout == Layout::kIndented), out_(out) {}

  bool Message(const Schema& schema, Wire wire) {
    Open('{');
    bool any = false;
    auto field = schema.fields.begin();
    while (!wire.empty()) {
      const uint64_t tag = wire.Varint();
      const auto number = static_cast<int>(tag >> 3);
      while (field != schema.fields.end() && field->number < number) ++field;
      if (field == schema.fields.end()) break;
      if (field->kind == Kind::kOther) return false;
      // Unknown fields come last, and JSON leaves them out.
      if (tag != Tag(field->number, field->is_list ? WireType::kDelimited : field->wire_type))
        break;
      StartEntry(any);
      out_ += field->key;
      if (indented_) out_ += ' ';
      if (!Member(*field++, wire)) return false;
    }
    Close('}', any);
    return true;
  }

 private:
  // Each of these starts after the field's first tag.
  bool Member(const Field& field, Wire& wire) {
    if (field.kind == Kind::kMap) return Map(field, wire);
    if (!field.is_list) return Value(field, wire);
    Open('[');
    bool any = false;
    if (field.wire_type == WireType::kDelimited) {
      do {
        StartEntry(any);
        if (!Value(field, wire)) return false;
      } while (wire.Consume(Tag(field.number, WireType::kDelimited)));
    } else {
      for (Wire packed = wire.Delimited(); !packed.empty();) {
        StartEntry(any);
        if (!Value(field, packed)) return false;
      }
    }
    Close(']', any);
    return true;
  }

  // Protobuf's own order differs from run to run. An entry always has its key and its value.
  bool Map(const Field& field, Wire& wire) {
    Open('{');
    const size_t start = out_.size();
    std::vector<std::string> entries;
    do {
      Wire entry = wire.Delimited();
      entry.Varint();
      if (!String(entry.Delimited().rest())) return false;
      out_ += indented_ ? ": " : ":";
      entry.Varint();
      if (!Value(field.schema->fields[1], entry)) return false;
      entries.push_back(out_.substr(start));
      out_.resize(start);
    } while (wire.Consume(Tag(field.number, WireType::kDelimited)));
    std::sort(entries.begin(), entries.end());
    bool any = false;
    for (const std::string& entry : entries) {
      StartEntry(any);
      out_ += entry;
    }
    Close('}', any);
    return true;
  }

  bool Value(const Field& field, Wire& wire) {
    switch (field.kind) {
      case Kind::kBool:
        out_ += wire.Varint() != 0 ? std::string_view("true") : std::string_view("false");
        return true;
      case Kind::kInt32:
        Number(static_cast<int32_t>(wire.Varint()));
        return true;
      case Kind::kInt64:
        out_ += '"';
        Number(static_cast<int64_t>(wire.Varint()));
        out_ += '"';
        return true;
      case Kind::kEnum:
        Enum(field, static_cast<int32_t>(wire.Varint()));
        return true;
      case Kind::kDouble:
        return Double(wire.Take(sizeof(double)).rest());
      case Kind::kString:
        return String(wire.Delimited().rest());
      case Kind::kTimestamp:
        return Time<google::protobuf::Timestamp>(wire.Delimited());
      case Kind::kDuration:
        return Time<google::protobuf::Duration>(wire.Delimited());
      case Kind::kMessage:
        return Message(*field.schema, wire.Delimited());
      default:
        return false;
    }
  }

  void Number(int64_t number) {
    std::array<char, 20> text;
    const char* end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
    out_.append(text.data(), static_cast<size_t>(end - text.data()));
  }

  void Enum(const Field& field, int32_t number) {
    const auto found = std::ranges::find(field.values, number, &Field::EnumValue::number);
    if (found == field.values.end()) return Number(number);
    out_ += '"';
    out_ += found->name;
    out_ += '"';
  }

  bool Double(std::string_view bytes) {
    uint64_t bits = 0;
    for (size_t i = 0; i < bytes.size(); ++i)
      bits |= uint64_t{static_cast<uint8_t>(bytes[i])} << 8 * i;
    google::protobuf::DoubleValue value;
    value.set_value(std::bit_cast<double>(bits));
    return ByProtobuf(value);
  }

  bool String(std::string_view text) {
    const size_t start = out_.size();
    out_ += '"';
    for (std::string_view rest = text;;) {
      const size_t plain = PlainLength(rest);
      out_ += rest.substr(0, plain);
      if (plain == rest.size()) break;
      const std::string_view escape = EscapeOf(rest[plain]);
      if (escape.empty()) {
        out_.resize(start);
        google::protobuf::StringValue value;
        value.set_value(std::string(text));
        return ByProtobuf(value);
      }
      out_ += escape;
      rest.remove_prefix(plain + 1);
    }
    out_ += '"';
    return true;
  }

  template <typename Type>
  bool Time(Wire wire) {
    Type time;
    if (wire.Consume(Tag(1, WireType::kVarint))) {
      time.set_seconds(static_cast<int64_t>(wire.Varint()));
    }
    if (wire.Consume(Tag(2, WireType::kVarint)))
      time.set_nanos(static_cast<int32_t>(wire.Varint()));
    if (time.seconds() < 0 || time.nanos() < 0 || !IsValid(time)) return ByProtobuf(time);
    out_ += '"';
    const char unit = WholeSeconds(time);
    Fraction(time.nanos());
    out_ += unit;
    out_ += '"';
    return true;
  }

  // Each returns the letter that ends the text.
  char WholeSeconds(const google::protobuf::Timestamp& time) {
    out_ += TimeText(absl::FromUnixSeconds(time.seconds()));
    out_.pop_back();
    return 'Z';
  }
  char WholeSeconds(const google::protobuf::Duration& duration) {
    Number(duration.seconds());
    return 's';
  }

  // None, or 3, 6 or 9 digits.
  void Fraction(int32_t nanos) {
    if (nanos == 0) return;
    const size_t point = out_.size();
    Number(int64_t{1000000000} + nanos);
    out_[point] = '.';
    while (out_.ends_with("000")) out_.resize(out_.size() - 3);
  }

  bool ByProtobuf(const google::protobuf::Message& value) {
    std::string json;
    if (!google::protobuf::util::MessageToJsonString(value, &json).ok()) return false;
    out_ += json;
    return true;
  }

  void Open(char bracket) {
    out_ += bracket;
    ++depth_;
  }

  void Close(char bracket, bool any) {
    --depth_;
    if (any && indented_) BreakLine();
    out_ += bracket;
  }

  void StartEntry(bool& any) {
    if (any) out_ += ',';
    any = true;
    if (indented_) BreakLine();
  }

  void BreakLine() {
    out_ += '\n';
    out_.append(depth_, ' ');
  }

  const bool indented_;
  std::string& out_;
  size_t depth_ = 0;
};

}  // namespace

bool WriteUsualJson(const google::protobuf::Message& message, Layout layout, std::string& out) {
  const Schema* schema = SchemaOf(*message.GetDescriptor());
  std::string wire;
  if (schema == nullptr || !message.SerializeToString(&wire)) return false;
  const size_t start = out.size();
  // Names and indentation make about this much of it.
  out.reserve(start + 128 + wire.size() * (layout == Layout::kIndented ? 3 : 2));
  if (!Writer(layout, out).Message(*schema, Wire(wire))) {
    out.resize(start);
    return false;
  }
  if (layout == Layout::kIndented) out += '\n';
  return true;
}

}  // namespace kverdict::codec
