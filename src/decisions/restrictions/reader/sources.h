#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "objects/field.h"
#include "objects/object.h"

namespace kverdict::kube::restrictions {

// Where the fields of a typed request were read from. The core validates the request and names a
// typed path; this turns that into the path that the user wrote, so no check is written twice.
class Sources {
 public:
  // The typed field at `typed_path`, and what is under it, came from `field` of `object`.
  void Note(std::string typed_path, const Object& object, const Field& field);

  // The notes of `part`, which must outlive this, hold for the paths that start with `prefix`.
  void Include(std::string prefix, const Sources& part);

  // The core's error at its place in the dump. An error with no noted place stays as it is.
  absl::Status Translate(const absl::Status& error) const;

 private:
  struct Place {
    std::string typed_path;
    const Object* object;
    std::string path;
  };

  absl::Status TranslateAt(absl::string_view typed_path, const absl::Status& error) const;

  std::vector<Place> places_;
  std::vector<std::pair<std::string, const Sources*>> parts_;
};

}  // namespace kverdict::kube::restrictions
