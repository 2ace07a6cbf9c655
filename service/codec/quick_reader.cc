// JSON is turned into the binary format, which the generated code parses: that is several times
// quicker than setting fields by reflection.

#include "codec/quick_reader.h"

#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "codec/schema.h"
#include "google/protobuf/io/coded_stream.h"
#include "values/time.h"

namespace kverdict::codec {
namespace {

using google::protobuf::io::CodedOutputStream;
using simdjson::SUCCESS;
using simdjson::dom::element;

constexpr int kMaxDepth = 24;
// Protobuf may read a larger number through a double.
constexpr int64_t kMaxExactInteger = int64_t{1} << 53;
constexpr size_t kMaxFractionDigits = 9;
// A thread keeps the buffers for a text of this size, which take some 15 times as much.
constexpr size_t kMaxKeptBytes = size_t{16} << 10;

std::optional<int64_t> Digits(std::string_view text, size_t max_digits) {
  if (text.empty() || text.size() > max_digits) return std::nullopt;
  int64_t number = 0;
  for (const char digit : text) {
    if (!absl::ascii_isdigit(digit)) return std::nullopt;
    number = number * 10 + (digit - '0');
  }
  return number;
}

std::optional<int64_t> Integer(element value) {
  if (int64_t number = 0; value.get(number) == SUCCESS) {
    if (number < -kMaxExactInteger || number > kMaxExactInteger) return std::nullopt;
    return number;
  }
  std::string_view text;
  if (value.get(text) != SUCCESS || (text.size() > 1 && text[0] == '0')) return std::nullopt;
  return Digits(text, 18);
}

std::optional<int64_t> Varint(const Field& field, element value) {
  if (field.kind == Kind::kBool) {
    bool truth = false;
    return value.get(truth) == SUCCESS ? std::optional<int64_t>(truth) : std::nullopt;
  }
  if (field.kind == Kind::kEnum) {
    std::string_view name;
    if (value.get(name) != SUCCESS) return std::nullopt;
    const auto found = std::ranges::find(field.values, name, &Field::EnumValue::name);
    return found != field.values.end() ? std::optional<int64_t>(found->number) : std::nullopt;
  }
  const std::optional<int64_t> number = Integer(value);
  if (number && field.kind == Kind::kInt32 && *number != static_cast<int32_t>(*number)) {
    return std::nullopt;
  }
  return number;
}

// Searches on from `next`, since most writers keep the order of the fields.
const Field* FindField(const Schema& schema, std::string_view key, size_t& next) {
  const size_t count = schema.fields.size();
  for (size_t tried = 0; tried < count; ++tried) {
    if (next == count) next = 0;
    const Field& field = schema.fields[next++];
    if (field.json_name == key || field.name == key) return &field;
  }
  return nullptr;
}

class Encoder {
 public:
  explicit Encoder(std::string& wire) : wire_(wire) {}

  bool Message(const Schema& schema, element value, int depth) {
    simdjson::dom::object members;
    if (depth > kMaxDepth || value.get(members) != SUCCESS) return false;
    uint64_t given = 0;
    size_t next = 0;
    for (const auto [key, member] : members) {
      const Field* field = FindField(schema, key, next);
      if (field == nullptr || field->kind == Kind::kOther || (given & field->bit) != 0) {
        return false;
      }
      given |= field->bit;
      if (!member.is_null() && !Member(*field, member, depth)) return false;
    }
    return true;
  }

 private:
  bool Member(const Field& field, element value, int depth) {
    if (field.kind == Kind::kMap) return Map(field, value, depth);
    if (!field.is_list) return Value(field, value, depth);
    simdjson::dom::array items;
    if (value.get(items) != SUCCESS) return false;
    for (const element item : items) {
      if (!Value(field, item, depth)) return false;
    }
    return true;
  }

  bool Map(const Field& field, element value, int depth) {
    simdjson::dom::object entries;
    if (value.get(entries) != SUCCESS) return false;
    absl::InlinedVector<std::string_view, 8> keys;
    for (const auto [key, entry] : entries) {
      keys.push_back(key);
      Put(Tag(field.number, WireType::kDelimited));
      const size_t start = BeginDelimited();
      Put(Tag(1, WireType::kDelimited));
      PutText(key);
      if (key.empty() || !Value(field.schema->fields[1], entry, depth + 1)) return false;
      EndDelimited(start);
    }
    std::sort(keys.begin(), keys.end());
    return std::adjacent_find(keys.begin(), keys.end()) == keys.end();
  }

  bool Value(const Field& field, element value, int depth) {
    Put(Tag(field.number, field.wire_type));
    if (field.wire_type == WireType::kVarint) {
      const std::optional<int64_t> number = Varint(field, value);
      if (number) Put(static_cast<uint64_t>(*number));
      return number.has_value();
    }
    if (field.kind == Kind::kDouble) return Double(value);
    if (field.kind == Kind::kMessage) {
      const size_t start = BeginDelimited();
      if (!Message(*field.schema, value, depth + 1)) return false;
      EndDelimited(start);
      return true;
    }
    std::string_view text;
    if (value.get(text) != SUCCESS) return false;
    if (field.kind == Kind::kTimestamp) return Timestamp(text);
    if (field.kind == Kind::kDuration) return Duration(text);
    PutText(text);
    return field.kind == Kind::kString;
  }

  // Not zero, as simdjson drops the sign of `-0`.
  bool Double(element value) {
    double number = 0;
    if (value.get(number) != SUCCESS || !std::isnormal(number) ||
        std::abs(number) >= static_cast<double>(kMaxExactInteger)) {
      return false;
    }
    const auto bits = std::bit_cast<uint64_t>(number);
    for (int shift = 0; shift < 64; shift += 8) wire_ += static_cast<char>(bits >> shift);
    return true;
  }

  bool Timestamp(std::string_view text) {
    constexpr size_t kUpToFraction = std::string_view("0000-00-00T00:00:00.").size();
    const size_t zone = text.ends_with('Z') ? 1 : std::string_view("+00:00").size();
    if (text.size() > kUpToFraction + kMaxFractionDigits + zone) return false;
    const absl::StatusOr<absl::Time> time = ParseTime({text.data(), text.size()});
    constexpr absl::Time kYear9999 = absl::FromUnixSeconds(253370764800);
    if (!time.ok() || *time < absl::UnixEpoch() || *time >= kYear9999) return false;
    const timespec parts = absl::ToTimespec(*time);
    PutSecondsAndNanos(parts.tv_sec, parts.tv_nsec);
    return true;
  }

  bool Duration(std::string_view text) {
    if (!text.ends_with('s')) return false;
    text.remove_suffix(1);
    const size_t point = text.find('.');
    const std::string_view fraction = point == text.npos ? "0" : text.substr(point + 1);
    const std::optional<int64_t> seconds = Digits(text.substr(0, point), 11);
    const std::optional<int64_t> digits = Digits(fraction, kMaxFractionDigits);
    if (!seconds || !digits) return false;
    int64_t nanos = *digits;
    for (size_t i = fraction.size(); i < kMaxFractionDigits; ++i) nanos *= 10;
    PutSecondsAndNanos(*seconds, nanos);
    return true;
  }

  void PutSecondsAndNanos(int64_t seconds, int64_t nanos) {
    const size_t start = BeginDelimited();
    Put(Tag(1, WireType::kVarint));
    Put(static_cast<uint64_t>(seconds));
    if (nanos != 0) {
      Put(Tag(2, WireType::kVarint));
      Put(static_cast<uint64_t>(nanos));
    }
    EndDelimited(start);
  }

  void Put(uint64_t varint) {
    for (; varint >= 0x80; varint >>= 7) wire_ += static_cast<char>(varint | 0x80);
    wire_ += static_cast<char>(varint);
  }

  void PutText(std::string_view text) {
    Put(text.size());
    wire_ += text;
  }

  // Leaves one byte for a length that is not yet known, which is enough for most.
  size_t BeginDelimited() {
    wire_ += '\0';
    return wire_.size();
  }

  void EndDelimited(size_t start) {
    const size_t length = wire_.size() - start;
    if (length >= 0x80) wire_.insert(start, CodedOutputStream::VarintSize64(length) - 1, '\0');
    std::ignore = CodedOutputStream::WriteVarint64ToArray(
        length, reinterpret_cast<uint8_t*>(&wire_[start - 1]));
  }

  std::string& wire_;
};

bool Encode(absl::string_view json, const Schema& schema, simdjson::dom::parser& parser,
            std::string& wire) {
  element root;
  return parser.parse(json.data(), json.size(), true).get(root) == SUCCESS &&
         Encoder(wire).Message(schema, root, 0);
}

}  // namespace

bool ReadUsualJson(absl::string_view json, google::protobuf::Message& message) {
  const Schema* schema = SchemaOf(*message.GetDescriptor());
  // Versions of simdjson differ on a byte order mark.
  if (schema == nullptr || json.empty() || json.front() == '\xEF') return false;
  if (json.size() <= kMaxKeptBytes) {
    thread_local simdjson::dom::parser parser;
    thread_local std::string wire;
    wire.clear();
    return Encode(json, *schema, parser, wire) && message.ParseFromString(wire);
  }
  std::string wire;
  if (simdjson::dom::parser parser; !Encode(json, *schema, parser, wire)) return false;
  return wire.size() <= std::numeric_limits<int>::max() && message.ParseFromString(wire);
}

}  // namespace kverdict::codec
