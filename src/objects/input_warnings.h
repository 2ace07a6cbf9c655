#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "kverdict/v1/common.pb.h"
#include "objects/object.h"
#include "values/rule.h"

namespace kverdict::kube {

// Collects the warnings about a dump. Past 100 of a rule it only counts, so that they stay few
// however bad the input is.
class InputWarnings {
 public:
  // `outcome` says which of the two counts.
  void Duplicate(const Object& earlier, const Object& later, absl::string_view outcome);
  void UnknownField(const Object& object, absl::string_view path);
  void Kindless(absl::string_view source, int64_t count);
  void Unrelated(absl::string_view source, int64_t count);

  // Warns if the object holds a placeholder in `fields`, once for each source.
  void CheckForTemplate(const Object& object, const FieldSet& fields);

  void Add(const Rule& rule, std::string message);
  void Add(const v1::Finding& warning);

  std::vector<v1::Finding> All() const;

 private:
  google::protobuf::RepeatedPtrField<v1::Finding> findings_;
  std::map<absl::string_view, int64_t> count_by_rule_;
  absl::flat_hash_set<absl::string_view> template_sources_;
};

}  // namespace kverdict::kube
