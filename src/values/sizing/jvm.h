#pragma once

#include <cstdint>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "kverdict/v1/restrictions.pb.h"

namespace kverdict {

// The heap size, in bytes and at most 2^53, that the container's JVM options fix: the larger of the
// maximum and the initial size. 0 if they fix neither.
int64_t JvmHeapBytes(const v1::WorkloadContainer& container);

// Whether the variable is one of those whose order of precedence is known.
bool IsJvmVariable(absl::string_view name);

// Reduces one container's variables and arguments to their heap flags, which hold no secret and
// give the same heap size as the whole text:
//
//   flags.Define("HEAP", "4g");            // ""
//   flags.In("-Dkey=secret -Xmx$(HEAP)");  // "-Xmx4g"
class HeapFlags {
 public:
  // Returns the flags in `value`. Call it in the order of `env`. `name` must outlive this.
  std::string Define(absl::string_view name, absl::string_view value);

  // The last maximum and the last initial size in `text`, once the kubelet has expanded `$(NAME)`
  // and a shell `$NAME` and `${NAME}`.
  std::string In(absl::string_view text) const;

 private:
  std::string Expand(absl::string_view text) const;

  absl::flat_hash_map<absl::string_view, std::string> variables_;
};

}  // namespace kverdict
