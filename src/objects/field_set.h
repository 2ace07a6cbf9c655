#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "absl/strings/string_view.h"

namespace kverdict::kube {

// The fields of a kind that decisions read. Only these are kept in memory or sent to a server.
//
// They are declared as text, in which white space means nothing:
//
//   spec{replicas,selector}       these members, whole; a selection applies to each item of a list
//   providerSpec{value{}}         only whether `value` is there
//   annotations{example.com/*}    the members whose key has this prefix
//   containers[heap]{name,env}    containers, with only heap flags left in command, args and env
class FieldSet {
 public:
  // Adds to the set. `declaration` must outlive it. False if the text is malformed.
  bool Declare(absl::string_view declaration);

  // What is read of the member `key`. Null if nothing is.
  const FieldSet* Member(absl::string_view key) const;

  // Whether every member is read.
  bool whole() const { return whole_; }

  // Whether this is a container whose `command`, `args` and `env` are cut down to heap flags.
  bool heap_flags_only() const { return heap_flags_only_; }

  // The key of this member as it was declared. Empty if it was not declared by its full name.
  absl::string_view key() const { return prefix_ ? "" : key_; }

  // What the keys of this member start with. Empty if it was declared by its full name.
  absl::string_view prefix() const { return prefix_ ? key_ : ""; }

  // In the order of their declaration. They mean nothing if every member is read.
  const std::vector<FieldSet>& members() const { return members_; }

 private:
  bool DeclareMembers(absl::string_view& text);
  bool DeclareMember(absl::string_view& text);
  FieldSet& AddMember(absl::string_view key, bool prefix);

  absl::string_view key_;
  bool prefix_ = false;
  bool whole_ = false;
  bool heap_flags_only_ = false;
  std::vector<FieldSet> members_;
  // Every key of every object is looked up, so the members are chained: those with a full name by
  // its length, and those with a prefix together. A link is a position from 1, and 0 ends a chain.
  std::array<uint16_t, 16> last_by_length_ = {};
  uint16_t last_with_prefix_ = 0;
  uint16_t earlier_ = 0;
};

}  // namespace kverdict::kube
