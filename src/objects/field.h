#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "objects/object.h"

namespace kverdict::kube {

class Field;

// One pass over one object, which remembers its first error. Accessors return a default on bad
// input, so a reader states its paths in a row and looks at status() once, before it uses anything:
//
//   Reading reading(shoot);
//   request.set_hibernated(reading.root()["status"]["hibernated"].Bool());
//   return reading.status();
class Reading {
 public:
  // Fails at once if the object's name, namespace or uid is not a string.
  explicit Reading(const Object& object);
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  Field root();
  const Object& object() const { return object_; }

  // INVALID_ARGUMENT, as "<path>: <problem> (in <kind> <namespace>/<name>)".
  const absl::Status& status() const { return status_; }
  bool ok() const { return status_.ok(); }
  void Fail(absl::string_view path, absl::string_view problem);

 private:
  friend class Field;

  const Object& object_;
  absl::Status status_;
};

// A place in an object, which may be empty. `null` counts as absent. Asking for a value of another
// type than the one that is there fails the Reading, which must outlive the Field.
class Field {
 public:
  // Reading a member that no reader has declared is a bug, and fails as INTERNAL: it was dropped
  // with the rest of the object, and would otherwise look absent.
  Field operator[](absl::string_view key) const;

  bool present() const { return json_->type() != Json::Type::kNull; }
  Json::Type type() const { return json_->type(); }
  const Json& json() const { return *json_; }
  std::string path() const;

  // Whether this object has the key, even with the value `null`, as a bare annotation in YAML has.
  bool Has(absl::string_view key) const;

  absl::string_view String() const;          // Empty if absent.
  absl::string_view StringOrNumber() const;  // For quantities and int-or-string. Empty if absent.
  bool Bool() const;                         // False if absent.
  std::optional<int64_t> Int64() const;
  std::optional<int32_t> Int32() const;
  std::optional<double> Number() const;
  std::optional<absl::Time> Time() const;  // Nothing too if it is "" or not after 1970-01-01.

  // Fails unless this is an object. False if it is absent or is not one.
  bool IsObject() const;
  std::vector<Field> Items() const;
  Field Item(size_t index) const;  // This must be a list that has the item.
  std::vector<std::pair<absl::string_view, Field>> Members() const;  // Sorted by key.

  // The first item of this list whose member `key` is `value`, such as a condition by its type.
  // An absent Field if there is none.
  Field ItemWith(absl::string_view key, absl::string_view value) const;

  void Fail(absl::string_view problem) const;

  // A value parser's result, or nothing after failing here with its error.
  template <typename T>
  std::optional<T> Check(absl::StatusOr<T> parsed) const {
    if (parsed.ok()) return *std::move(parsed);
    Fail(parsed.status().message());
    return std::nullopt;
  }

 private:
  friend class Reading;

  Field(Reading& reading, const Json& json, const FieldSet* declared)
      : reading_(&reading), json_(&json), declared_(declared) {}

  // Moves down to a value that this one holds.
  void Enter(const Json& child);

  // True if a value of this type is here. Fails if another is.
  bool Holds(Json::Type type) const;
  void FailWanting(absl::string_view wanted) const;

  Reading* reading_;
  const Json* json_;
  const FieldSet* declared_;
  // Few paths are ever shown, so they are not kept as text: first the position of each value
  // within its parent, then the keys that lead on into what is absent, each after a dot.
  absl::InlinedVector<uint32_t, 10> positions_;
  std::string absent_keys_;
};

}  // namespace kverdict::kube
