#pragma once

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
//   env[A|B]{name,value}          the items with one of these names; the others become {}
class FieldSet {
 public:
  // Adds to the set. `declaration` must outlive it. False if the text is malformed.
  bool Declare(absl::string_view declaration);

  // What is read of the member `key`. Null if nothing is.
  const FieldSet* Member(absl::string_view key) const;

  // Whether the list item with this `name` is read.
  bool ReadsItem(absl::string_view name) const;
  bool filters_items() const { return !item_names_.empty(); }

  // The key of this member as it was declared. Empty if it was not declared by its full name.
  absl::string_view key() const { return prefix_ ? "" : key_; }

 private:
  bool DeclareMembers(absl::string_view& text);
  bool DeclareMember(absl::string_view& text);

  absl::string_view key_;
  bool prefix_ = false;
  bool whole_ = false;
  std::vector<absl::string_view> item_names_;
  std::vector<FieldSet> members_;
};

}  // namespace kverdict::kube
