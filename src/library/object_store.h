// What an ObjectSet holds, and how an object gets in.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>

#include "kverdict/objects.h"
#include "library/object_table.h"
#include "objects/doubt/doubts.h"
#include "objects/doubt/pages.h"
#include "objects/index.h"
#include "objects/input_warnings.h"
#include "objects/parse/arena.h"
#include "objects/parse/parser.h"

namespace kverdict {

class ObjectSet::Impl {
 public:
  // For an object that has just been parsed.
  void Admit(kube::Object& object, bool may_hold_placeholder);

  // The caller counts it.
  void Insert(const kube::Object& object);

  int64_t& CountOf(const kube::Object& object);

  absl::Status CheckPatch(const kube::Object& patch) const;

  void ApplyPatch(const kube::Object& patch);

  // Takes in what a document shows besides its objects.
  void NoteOddities(const kube::ParsedDocument& document, const DocumentOrigin& origin);

  // Adds up what a document or another set has counted and seen.
  template <typename Source>
  void AddTotals(const Source& source) {
    for (const auto& [kind, count] : source.counts) counts[kind] += count;
    newest_observation = std::max(newest_observation, source.newest_observation);
    impossible_observation = std::max(impossible_observation, source.impossible_observation);
  }

  void WarnOfUnknownFields(const kube::Object& object);

  void AddDoubt(Doubt doubt);

  // A later document may bring a list's missing pages, so those are looked for only now.
  kube::Doubts AllDoubts() const;

  kube::Index BuildIndex() const;

  // Only this set adds to its arena. What is in one never moves, so others can read it meanwhile.
  std::shared_ptr<kube::Arena> arena = std::make_shared<kube::Arena>();
  std::set<std::shared_ptr<const kube::Arena>> shared_arenas;
  kube::ObjectTable table;
  kube::KindCounts counts;
  kube::InputWarnings warnings;
  kube::InputWarnings warnings_on_request;  // About what only such decisions read.
  kube::Doubts doubts;
  kube::Pages pages;
  std::optional<absl::Time> newest_observation;
  std::optional<absl::Time> impossible_observation;
  bool skipped_kindless_object = false;
};

}  // namespace kverdict
