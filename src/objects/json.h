#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace kverdict::kube {

class FieldSet;

// A value in what is kept of an object: the few fields that decisions read. It is immutable, 24
// bytes large, and points into its dump's memory. Readers use it through Field, or directly where a
// value of the wrong type is to count as absent.
class Json {
 public:
  enum class Type : uint8_t { kNull, kBool, kInteger, kNumber, kString, kArray, kObject };

  // The most bytes in a key or a string, and the most children.
  static constexpr uint32_t kMaxSize = (uint32_t{1} << 28) - 1;

  Json() = default;
  Json(Type type, absl::string_view text);
  // An object's members must be sorted by key, each key once.
  Json(Type type, absl::Span<const Json> children);
  // An object of which only some members were kept: first `Declaration(fields)`, then those.
  static Json Reduced(absl::Span<const Json> declaration_and_members);
  static Json Declaration(const FieldSet& fields);
  Json WithKey(absl::string_view key) const;

  Type type() const { return static_cast<Type>(type_); }
  bool is_container() const { return type() >= Type::kArray; }

  // Its key in the object that holds it.
  absl::string_view key() const { return {key_, key_size_}; }

  // A string's content, or a number or bool as JSON writes it. Empty for the other types.
  absl::string_view text() const {
    return is_container() ? "" : absl::string_view(static_cast<const char*>(data_), size_);
  }

  // An array's items or an object's members. Empty for the other types.
  absl::Span<const Json> children() const {
    return {static_cast<const Json*>(data_), is_container() ? size_t{size_} : 0};
  }

  // The member, in logarithmic time. Null if it is absent or this is not an object. To ask for
  // one that was not declared, and so would have been dropped, is a bug: see UndeclaredReads.
  const Json* Find(absl::string_view key) const;

  // As Find, but a null value stands for what is absent, so that lookups can be chained.
  const Json& operator[](absl::string_view key) const;

  // The members of an object may have come in any order.
  bool operator==(const Json& other) const;

  void AppendTo(std::string& out) const;

 private:
  const char* key_ = "";
  const void* data_ = "";
  uint32_t key_size_ = 0;
  uint32_t size_ : 28 = 0;
  uint32_t type_ : 3 = 0;
  uint32_t reduced_ : 1 = 0;
};

}  // namespace kverdict::kube
