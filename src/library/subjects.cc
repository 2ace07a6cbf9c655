#include "library/subjects.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "causes/part.h"
#include "causes/scene.h"
#include "decisions/registry.h"
#include "decisions/versions.h"
#include "kverdict/error.h"
#include "values/errors.h"
#include "values/interruption.h"
#include "values/sizing/totals.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube {
namespace {

class Filter {
 public:
  explicit Filter(const v1::DecideObjectsRequest& options)
      : names_(options.names().begin(), options.names().end()), by_node_(options.all_subjects()) {
    for (const std::string& name : options.namespaces()) {
      namespaces_.insert(NamespaceOrDefault(name));
    }
  }

  bool Selects(const SubjectId& subject) const {
    return (names_.empty() || names_.contains(subject.name) || NamesNodeOf(subject)) &&
           (namespaces_.empty() ||
            namespaces_.contains(NamespaceOrDefault(subject.namespace_name)));
  }

 private:
  bool NamesNodeOf(const SubjectId& subject) const {
    if (!by_node_ || subject.object == nullptr || subject.kind != "Machine") return false;
    const absl::string_view node = causes::NodeNameOf(*subject.object);
    return !node.empty() && names_.contains(node);
  }

  absl::flat_hash_set<absl::string_view> names_;
  bool by_node_;
  absl::flat_hash_set<absl::string_view> namespaces_;
};

absl::Status ValidateFilter(const v1::DecideObjectsRequest& options) {
  for (int i = 0; i < options.decisions_size(); ++i) {
    const v1::Decision decision = options.decisions(i);
    if (decisions::Find(decision) != nullptr) continue;
    return InvalidField(absl::StrCat("decisions[", i, "]"),
                        absl::StrCat(decision, " is not a decision"));
  }
  return absl::OkStatus();
}

absl::Status CheckThreshold(absl::string_view path, const google::protobuf::Duration& threshold) {
  if (IsValid(threshold) && ToDuration(threshold) > absl::ZeroDuration()) return absl::OkStatus();
  return InvalidField(path, "must be a duration above 0; leave it unset for the default");
}

absl::Status ValidateThresholds(const v1::DecideObjectsRequest& options) {
  if (options.has_stuck_after()) {
    KVERDICT_RETURN_IF_ERROR(CheckThreshold("stuck_after", options.stuck_after()));
  }
  if (!options.has_deletion_stuck_after()) return absl::OkStatus();
  return CheckThreshold("deletion_stuck_after", options.deletion_stuck_after());
}

void Record(v1::Decision decision, const SubjectId& id, const DecideSubject& decide,
            v1::DecisionResult& result) {
  result.set_decision(decision);
  v1::Subject& subject = *result.mutable_subject();
  subject.set_api_version(std::string(Echo(id.api_version)));
  subject.set_kind(std::string(Echo(id.kind)));
  subject.set_namespace_(std::string(Echo(id.namespace_name)));
  subject.set_name(std::string(Echo(id.name)));
  AddVersion(id.object, result);
  if (const absl::Status status = decide(result); !status.ok()) {
    result.clear_versions();
    *result.mutable_error() = ToError(status);
  }
}

bool SubjectBefore(const v1::DecisionResult* a, const v1::DecisionResult* b) {
  const auto key = [](const v1::Subject& subject) {
    return std::tie(subject.kind(), subject.namespace_(), subject.name(), subject.api_version());
  };
  return key(a->subject()) < key(b->subject());
}

}  // namespace

absl::Status DecideSubjects(const Index& index, const v1::DecideObjectsRequest& options,
                            bool nodes_complete, const std::function<bool()>& cancelled,
                            v1::DecideObjectsResponse& response) {
  const absl::StatusOr<absl::Time> now = RequireNow(options.now());
  KVERDICT_RETURN_IF_ERROR(now.status());
  KVERDICT_RETURN_IF_ERROR(ValidateFilter(options));
  KVERDICT_RETURN_IF_ERROR(ValidateThresholds(options));
  *response.mutable_evaluate_time() = options.now();

  const Filter filter(options);
  InterruptionScope scope(cancelled);
  std::vector<causes::Selected> selected;
  const auto decide_one = [&](v1::Decision decision, const SubjectId& id,
                              const DecideSubject& decide) -> v1::DecisionResult* {
    if (scope.Ask() || !filter.Selects(id)) return nullptr;
    v1::DecisionResult& result = *response.add_results();
    Record(decision, id, decide, result);
    if (!scope.interrupted()) return &result;
    // It was decided on a part of its evidence.
    response.mutable_results()->RemoveLast();
    return nullptr;
  };
  for (const decisions::Descriptor* decision : decisions::All()) {
    if (!IsWanted(*decision, options)) continue;
    const auto decide_subject = [&](const SubjectId& id, const DecideSubject& decide) {
      v1::DecisionResult* result = decide_one(decision->traits().decision, id, decide);
      if (result != nullptr) selected.push_back({id.object, result});
    };
    decision->traits().reader.decide_all({index, *now, nodes_complete, options, decide_subject});
    if (scope.interrupted()) return absl::CancelledError("the caller has given up");
  }

  const bool further =
      options.all_subjects() && IsWanted(*decisions::Find(v1::DECISION_MACHINE_PHASE), options);
  const auto decide_further = [&](const SubjectId& id, const DecideSubject& decide) {
    if (further) decide_one(v1::DECISION_MACHINE_PHASE, id, decide);
  };
  const auto wants_further = [&](const Object& object) {
    return further && filter.Selects(SubjectId::Of(object));
  };
  const Dump dump = {index, *now, nodes_complete, options, decide_further};
  causes::Scene scene(dump, selected, wants_further);
  for (const causes::Part& part : causes::Parts()) {
    if (!scope.interrupted()) part.explain(scene);
  }
  if (scope.interrupted()) return absl::CancelledError("the caller has given up");

  SortResults(response);
  SumUpTotals(response);
  return absl::OkStatus();
}

void SortResults(v1::DecideObjectsResponse& response) {
  auto& results = *response.mutable_results();
  // They come as a few sorted runs, about one for each kind.
  constexpr int kMergedRuns = 8;
  const auto begin = results.pointer_begin();
  const auto end = results.pointer_end();
  auto sorted_end = begin;
  for (int run = 0; sorted_end != end; ++run) {
    if (run == kMergedRuns) std::stable_sort(sorted_end, end, SubjectBefore);
    const auto run_end = std::is_sorted_until(sorted_end, end, SubjectBefore);
    std::inplace_merge(begin, sorted_end, run_end, SubjectBefore);
    sorted_end = run_end;
  }
}

}  // namespace kverdict::kube
