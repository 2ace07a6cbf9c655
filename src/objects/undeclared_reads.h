#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace kverdict::kube {

// Notices a read, on this thread and while it lives, of a member that no reader has declared. Such
// a member was dropped with the rest of its object, and must not pass for absent.
class UndeclaredReads {
 public:
  UndeclaredReads();
  UndeclaredReads(const UndeclaredReads&) = delete;
  UndeclaredReads& operator=(const UndeclaredReads&) = delete;
  ~UndeclaredReads();

  static void Note(absl::string_view key);

  // INTERNAL, naming the first of them.
  const absl::Status& status() const { return status_; }

 private:
  UndeclaredReads* outer_;
  absl::Status status_;
};

}  // namespace kverdict::kube
