#include "objects/field_set.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "values/json_text.h"

namespace kverdict::kube {
namespace {

bool ConsumeSymbol(absl::string_view& text, absl::string_view symbol) {
  text = absl::StripLeadingAsciiWhitespace(text);
  return absl::ConsumePrefix(&text, symbol);
}

absl::string_view ConsumeWord(absl::string_view& text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  const absl::string_view word = text.substr(0, text.find_first_of("{}[]|,* \n"));
  text.remove_prefix(word.size());
  return word;
}

}  // namespace

bool FieldSet::Declare(absl::string_view declaration) {
  return DeclareMembers(declaration) && absl::StripAsciiWhitespace(declaration).empty();
}

const FieldSet* FieldSet::Member(absl::string_view key) const {
  static const FieldSet kEverything = [] {
    FieldSet everything;
    everything.whole_ = true;
    return everything;
  }();
  if (whole_) return &kEverything;
  const FieldSet* by_prefix = nullptr;
  for (const FieldSet& member : members_) {
    if (!member.prefix_ && IsSameKey(member.key_, key)) return &member;
    if (member.prefix_ && absl::StartsWith(key, member.key_)) by_prefix = &member;
  }
  return by_prefix;
}

bool FieldSet::DeclareMembers(absl::string_view& text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  if (text.empty() || text[0] == '}') return true;
  do {
    if (!DeclareMember(text)) return false;
  } while (ConsumeSymbol(text, ","));
  return true;
}

bool FieldSet::DeclareMember(absl::string_view& text) {
  const absl::string_view key = ConsumeWord(text);
  const bool prefix = ConsumeSymbol(text, "*");
  if (key.empty() && !prefix) return false;
  const auto known = std::find_if(members_.begin(), members_.end(), [&](const FieldSet& member) {
    return member.key_ == key && member.prefix_ == prefix;
  });
  FieldSet& member = known != members_.end() ? *known : members_.emplace_back();
  member.key_ = key;
  member.prefix_ = prefix;
  if (ConsumeSymbol(text, "[heap]")) member.heap_flags_only_ = true;
  if (ConsumeSymbol(text, "{")) return member.DeclareMembers(text) && ConsumeSymbol(text, "}");
  member.whole_ = true;
  return true;
}

}  // namespace kverdict::kube
