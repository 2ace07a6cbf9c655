#include "objects/input_warnings.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "objects/rules.h"
#include "values/finding.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

constexpr int64_t kMaxPerRule = 100;

// Scripts and controllers' messages hold braces of their own.
bool IsFreeText(absl::string_view key) {
  return key == "status" || key == "command" || key == "args" || key == "env";
}

absl::string_view PlaceholderIn(absl::string_view text) {
  for (size_t open = text.find('{', 1); open != absl::string_view::npos;
       open = text.find('{', open + 1)) {
    if (text[open - 1] != '$' && text[open - 1] != '{') continue;
    const absl::string_view closer = text[open - 1] == '$' ? "}" : "}}";
    const size_t close = text.find(closer, open);
    if (close == absl::string_view::npos) return "";
    return text.substr(open - 1, close + closer.size() - open + 1);
  }
  return "";
}

absl::string_view FirstPlaceholder(const Json& json, const FieldSet& fields) {
  absl::string_view found = PlaceholderIn(json.text());
  for (const Json& child : json.children()) {
    if (!found.empty()) break;
    const FieldSet* read = json.type() == Json::Type::kArray ? &fields : fields.Member(child.key());
    if (read != nullptr && !IsFreeText(child.key())) found = FirstPlaceholder(child, *read);
  }
  return found;
}

const Rule* InputRule(absl::string_view id) {
  for (const Rule* rule : rules::input::kAll) {
    if (rule->id == id) return rule;
  }
  return nullptr;
}

std::string Prefix(absl::string_view source) {
  return source.empty() ? "" : absl::StrCat(source, ": ");
}

}  // namespace

void InputWarnings::Duplicate(const Object& earlier, const Object& later,
                              absl::string_view outcome) {
  const std::string first_seen = earlier.source == later.source || earlier.source.empty()
                                     ? ""
                                     : absl::StrCat(" (first in ", earlier.source, ")");
  Add(rules::input::kDuplicateObject,
      absl::StrCat(Prefix(later.source), later.Describe(), " is given again with other content",
                   first_seen, "; ", outcome, "."));
}

void InputWarnings::UnknownField(const Object& object, absl::string_view path) {
  Add(rules::input::kUnknownField,
      absl::StrCat(Prefix(object.source), object.Describe(), " has the unknown field ", path, "."));
}

void InputWarnings::Kindless(absl::string_view source, int64_t count) {
  Add(rules::input::kKindMissing,
      absl::StrCat(Prefix(source), "skipped ", Counted(count, "object"),
                   " without a kind or an apiVersion, or with one in the wrong case."));
}

void InputWarnings::Unrelated(absl::string_view source, int64_t count) {
  Add(rules::input::kNotAnObject,
      absl::StrCat(Prefix(source), "skipped ", Counted(count, "value"), " that ",
                   count == 1 ? "is not a Kubernetes object." : "are not Kubernetes objects."));
}

void InputWarnings::CheckForTemplate(const Object& object, const FieldSet& fields) {
  const absl::string_view placeholder = FirstPlaceholder(object.json, fields);
  if (placeholder.empty() || !template_sources_.insert(object.source).second) return;
  Add(rules::input::kTemplate,
      absl::StrCat(Prefix(object.source), "this looks like a template: ", object.Describe(),
                   " holds the placeholder ", Quoted(placeholder), "."));
}

std::vector<v1::Finding> InputWarnings::All() const {
  Findings all = findings_;
  for (const auto& [id, count] : count_by_rule_) {
    if (count <= kMaxPerRule) continue;
    AddFinding(all, *InputRule(id),
               absl::StrCat(count - kMaxPerRule, " more of this kind are not listed."));
  }
  return {all.begin(), all.end()};
}

void InputWarnings::Add(const Rule& rule, std::string message) {
  if (++count_by_rule_[rule.id] <= kMaxPerRule) AddFinding(findings_, rule, std::move(message));
}

void InputWarnings::Add(const v1::Finding& warning) {
  const Rule* rule = InputRule(warning.rule());
  if (rule == nullptr || ++count_by_rule_[rule->id] <= kMaxPerRule) *findings_.Add() = warning;
}

}  // namespace kverdict::kube
