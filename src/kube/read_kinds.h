#pragma once

#include <vector>

#include "absl/strings/string_view.h"
#include "kube/field_set.h"
#include "kube/reader.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict::kube {

struct DecisionReader {
  v1::Decision decision;
  Reader reader;
};

const std::vector<DecisionReader>& Readers();

// A kind with all the fields that the readers declare for it.
struct ReadKind {
  Kind kind;
  FieldSet fields;
};

const std::vector<ReadKind>& ReadKinds();

// Null if no decision reads the kind.
const ReadKind* FindReadKind(absl::string_view group, absl::string_view kind);

// What is kept of an object of any other kind, in case another object refers to it.
const FieldSet& MetadataFields();

}  // namespace kverdict::kube
