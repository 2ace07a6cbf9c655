// Compares the quick JSON reader and writer with protobuf's codec. Each function returns what
// differs, or nothing.
#pragma once

#include <algorithm>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "codec/general_reader.h"
#include "codec/quick_reader.h"
#include "codec/quick_writer.h"
#include "google/protobuf/util/json_util.h"
#include "support/canonical_bytes.h"

namespace kverdict::codec {

using test::CanonicalBytes;

// The quick reader may pass over any text, but what it takes it must read as protobuf does.
inline std::string ReadingDifference(absl::string_view json,
                                     const google::protobuf::Message& type) {
  const std::unique_ptr<google::protobuf::Message> ours(type.New());
  const std::unique_ptr<google::protobuf::Message> theirs(type.New());
  if (!ReadUsualJson(json, *ours)) return "";
  if (const absl::Status status = ReadAnyJson(json, *theirs); !status.ok()) {
    return absl::StrCat("only the quick reader takes ", json, ": ", status.message());
  }
  if (CanonicalBytes(*ours) == CanonicalBytes(*theirs)) return "";
  return absl::StrCat(json, " is read as ", ours->DebugString(), "and not ", theirs->DebugString());
}

inline bool HasMapOfSeveral(const google::protobuf::Message& message) {
  const auto& reflection = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const auto* field = message.GetDescriptor()->field(i);
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      if (reflection.HasField(message, field) &&
          HasMapOfSeveral(reflection.GetMessage(message, field))) {
        return true;
      }
      continue;
    }
    const int size = reflection.FieldSize(message, field);
    if (field->is_map() && size > 1) return true;
    for (int item = 0; item < size; ++item) {
      if (HasMapOfSeveral(reflection.GetRepeatedMessage(message, field, item))) return true;
    }
  }
  return false;
}

// For a message whose maps protobuf writes in any order: the same bytes, with the same meaning.
inline bool SameButForOrder(std::string ours, std::string theirs,
                            const google::protobuf::Message& type) {
  const auto meaning = [&type](const std::string& json) {
    const std::unique_ptr<google::protobuf::Message> read(type.New());
    return google::protobuf::util::JsonStringToMessage(json, read.get()).ok()
               ? CanonicalBytes(*read)
               : "unreadable";
  };
  if (meaning(ours) != meaning(theirs)) return false;
  std::sort(ours.begin(), ours.end());
  std::sort(theirs.begin(), theirs.end());
  return ours == theirs;
}

// The quick writer must write all that protobuf can, and nothing else.
inline std::string WritingDifference(const google::protobuf::Message& message) {
  for (const Layout layout : {Layout::kCompact, Layout::kIndented}) {
    google::protobuf::util::JsonPrintOptions options;
    options.add_whitespace = layout == Layout::kIndented;
    std::string ours;
    std::string theirs;
    const bool written = WriteUsualJson(message, layout, ours);
    if (!google::protobuf::util::MessageToJsonString(message, &theirs, options).ok())
      theirs.clear();
    if (ours == theirs) continue;
    if (written && HasMapOfSeveral(message) && SameButForOrder(ours, theirs, message)) continue;
    return absl::StrCat("written as ", ours, " and not ", theirs);
  }
  return "";
}

}  // namespace kverdict::codec
