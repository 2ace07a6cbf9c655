#pragma once

#include <deque>
#include <string>
#include <vector>

#include "objects/object.h"

namespace kverdict::kube::policy {

// A health check that can be validated as a real one is: a copy in which placeholders and statuses,
// which have rules of their own, are left out or replaced by something valid.
class StandIn {
 public:
  // `spec` holds a check's settings, and lies at `path` in `owner`.
  StandIn(const Object& owner, const Json& spec, const std::string& path);
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;

  const Object& object() const { return object_; }

  // The paths of the settings that were placeholders.
  const std::vector<std::string>& unknown() const { return unknown_; }

 private:
  Json Keep(Json::Type type, std::vector<Json> children);
  // Null for what is left out.
  Json Copy(const Json& json, const std::string& path);
  Json CopySelector(const Json& selector, const std::string& path);

  absl::string_view cluster_;
  std::deque<std::vector<Json>> containers_;
  std::vector<std::string> unknown_;
  Object object_;
};

// Whether a placeholder hides more of the selector than a key or a value.
bool HidesItsShape(const Json& selector);

}  // namespace kverdict::kube::policy
