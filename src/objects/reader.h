#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "kverdict/v1/service.pb.h"
#include "objects/index.h"
#include "objects/object.h"

namespace kverdict::kube {

// A kind that a decision reads, and which of its fields, in FieldSet's notation. Every kind also
// has `metadata{name,namespace,uid,creationTimestamp,deletionTimestamp}`.
struct KindUse {
  Kind kind;
  absl::string_view fields;  // Must live as long as the program.
};

struct SubjectId {
  absl::string_view api_version;
  absl::string_view kind;
  absl::string_view namespace_name;
  absl::string_view name;
  const Object* object = nullptr;  // Null if the subject is no object of the dump.

  static SubjectId Of(const Object& object) {
    return {object.api_version, object.kind, object.namespace_name, object.name, &object};
  }
};

// Fills in the answer for one subject. An error replaces whatever it had written.
using DecideSubject = std::function<absl::Status(v1::DecisionResult&)>;

// What a reader works on.
struct Dump {
  const Index& index;
  absl::Time now;
  bool nodes_complete;  // What the caller says, unless the input casts doubt on it.
  const v1::DecideObjectsRequest& options;

  // To be called once for each subject, in any order. It runs the function at once, unless the
  // caller has filtered the subject out or has given up.
  absl::FunctionRef<void(const SubjectId&, const DecideSubject&)> decide;
};

// Turns a dump into one decision's typed requests, and decides them.
struct Reader {
  std::vector<KindUse> kinds;
  // Those of them without which there is nothing to decide.
  std::vector<Kind> subject_kinds;
  void (*decide_all)(const Dump& dump) = nullptr;

  // Optional: further kinds that objects of the dump name, of which only metadata is read.
  std::vector<Kind> (*referenced_kinds)(const Index& index) = nullptr;

  // Optional: the paths of settings in an object that the decision would need but does not know.
  std::vector<std::string> (*unknown_fields)(const Object& object) = nullptr;

  bool BringsSubjects(absl::string_view group, absl::string_view kind) const {
    return std::ranges::any_of(
        subject_kinds, [&](const Kind& each) { return each.group == group && each.name == kind; });
  }
};

}  // namespace kverdict::kube
