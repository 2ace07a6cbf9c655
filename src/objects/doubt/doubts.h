#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "kverdict/doubt.h"
#include "objects/object.h"

namespace kverdict::kube {

// What a dump itself shows to be missing or unreliable. A reader asks about the evidence that its
// answer rests on, and hands a doubt that could change an action to Withhold:
//
//   if (const Doubt* doubt = dump.index.doubts().MayLack(kPod, namespace_name)) ...
//
// Both questions take logarithmic time, and their answers do not depend on the input's order.
class Doubts {
 public:
  void Add(Doubt doubt);

  // Why objects of this kind may be absent from this namespace, or present only in part; null if
  // nothing suggests it. So "there is none" may be said only on null. A kind without namespaces
  // takes none.
  const Doubt* MayLack(const Kind& kind, absl::string_view namespace_name = "") const;

  // Why this very object cannot be relied on, or null.
  const Doubt* About(const Object& object) const;

  std::vector<Doubt> All() const;
  size_t bytes() const { return bytes_; }

 private:
  using Key = std::array<std::string, 4>;  // Group, kind, namespace and name; empty is any.

  const Doubt* At(absl::string_view group, absl::string_view kind, absl::string_view namespace_name,
                  absl::string_view name) const;
  void Keep(Key key, const Doubt& doubt);

  std::map<Key, Doubt> by_key_;
  size_t bytes_ = 0;
};

// A doubt about one object.
Doubt DoubtAbout(const Object& object, std::string reason, std::string remedy);

// A doubt travels to a server as a document of this kind, so `document_count` guards it too.
inline constexpr absl::string_view kDoubtApiVersion = "kverdict.dev/v1";
inline constexpr absl::string_view kDoubtKind = "Doubt";
std::string ToDocument(const Doubt& doubt);

// The message of `input.in-doubt`. `consequence` says what would otherwise be done.
std::string DoubtMessage(const Doubt& doubt, absl::string_view consequence);

}  // namespace kverdict::kube
