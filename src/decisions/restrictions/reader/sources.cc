#include "decisions/restrictions/reader/sources.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "values/errors.h"

namespace kverdict::kube::restrictions {
namespace {

bool IsAtOrUnder(absl::string_view path, absl::string_view parent) {
  return absl::ConsumePrefix(&path, parent) && (path.empty() || path[0] == '.' || path[0] == '[');
}

}  // namespace

void Sources::Note(std::string typed_path, const Object& object, const Field& field) {
  places_.push_back({std::move(typed_path), &object, field.path()});
}

void Sources::Include(std::string prefix, const Sources& part) {
  parts_.emplace_back(std::move(prefix), &part);
}

absl::Status Sources::Translate(const absl::Status& error) const {
  return TranslateAt(FieldOf(error), error);
}

absl::Status Sources::TranslateAt(absl::string_view typed_path, const absl::Status& error) const {
  for (const auto& [prefix, part] : parts_) {
    if (absl::ConsumePrefix(&typed_path, prefix)) return part->TranslateAt(typed_path, error);
  }
  const Place* nearest = nullptr;
  for (const Place& place : places_) {
    if (IsAtOrUnder(typed_path, place.typed_path) &&
        (nearest == nullptr || place.typed_path.size() > nearest->typed_path.size())) {
      nearest = &place;
    }
  }
  if (nearest == nullptr) return error;
  Reading reading(*nearest->object);
  reading.Fail(absl::StrCat(nearest->path, typed_path.substr(nearest->typed_path.size())),
               ProblemOf(error));
  return reading.status();
}

}  // namespace kverdict::kube::restrictions
