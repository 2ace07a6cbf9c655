#include "objects/field_set.h"

#include <algorithm>
#include <utility>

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
  if (whole_) {
    static const FieldSet kEverything = [] {
      FieldSet everything;
      everything.whole_ = true;
      return everything;
    }();
    return &kEverything;
  }
  for (uint16_t link = last_by_length_[key.size() % last_by_length_.size()]; link != 0;) {
    const FieldSet& member = members_[link - 1];
    if (IsSameKey(member.key_, key)) return &member;
    link = member.earlier_;
  }
  for (uint16_t link = last_with_prefix_; link != 0;) {
    const FieldSet& member = members_[link - 1];
    if (absl::StartsWith(key, member.key_)) return &member;
    link = member.earlier_;
  }
  return nullptr;
}

FieldSet& FieldSet::AddMember(absl::string_view key, bool prefix) {
  uint16_t& last =
      prefix ? last_with_prefix_ : last_by_length_[key.size() % last_by_length_.size()];
  FieldSet& member = members_.emplace_back();
  member.key_ = key;
  member.prefix_ = prefix;
  member.earlier_ = std::exchange(last, static_cast<uint16_t>(members_.size()));
  return member;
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
  FieldSet& member = known != members_.end() ? *known : AddMember(key, prefix);
  if (ConsumeSymbol(text, "[heap]")) member.heap_flags_only_ = true;
  if (ConsumeSymbol(text, "{")) return member.DeclareMembers(text) && ConsumeSymbol(text, "}");
  member.whole_ = true;
  return true;
}

}  // namespace kverdict::kube
