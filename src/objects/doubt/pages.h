#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "kverdict/doubt.h"

namespace kverdict::kube {

// The objects of one kind in one list. A list may come in several parts that repeat its metadata.
struct ListPart {
  std::string group;
  std::string kind;  // Empty for a list that has neither items nor a type.
  // Hashes, since the parts of a list would multiply a long text. 0 stands for none.
  size_t resource_version = 0;
  size_t continue_token = 0;
  int64_t remaining = 0;
  std::vector<size_t> items;  // Hashes of their identities.

  bool has_more() const { return remaining > 0 || continue_token != 0; }
};

// Tells whether the pages of each list are all there. They share its `resourceVersion`.
class Pages {
 public:
  void Add(const ListPart& part, const std::string& source);

  // One for each list that has a page whose successor is missing.
  std::vector<Doubt> Unfinished() const;

  size_t bytes() const { return bytes_; }

 private:
  struct Page {
    absl::flat_hash_set<size_t> items;
    std::string source;
  };
  using Position = std::pair<int64_t, size_t>;  // How many remain, and the token.

  // By group, kind and resource version.
  std::map<std::tuple<std::string, std::string, size_t>, std::map<Position, Page>> lists_;
  size_t bytes_ = 0;
};

}  // namespace kverdict::kube
