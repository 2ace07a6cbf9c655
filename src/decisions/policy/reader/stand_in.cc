#include "decisions/policy/reader/stand_in.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/policy/core/labels.h"
#include "decisions/policy/reader/manifest.h"
#include "values/text.h"

namespace kverdict::kube::policy {
namespace {

using Type = Json::Type;

Json Text(absl::string_view text, Type type = Type::kString) { return {type, text}; }

const FieldSet& EveryField() {
  static const FieldSet* const kFields = [] {
    auto* fields = new FieldSet;
    fields->Declare("*");
    return fields;
  }();
  return *kFields;
}

// For a placeholder that cannot be left out.
Json ValidValue(absl::string_view key) {
  if (key == "timeoutSeconds") return Text("0", Type::kInteger);
  if (key == "timeout") return Text("0");
  return key == "type" || key == "status" ? Text("Unknown") : Json();
}

}  // namespace

bool HidesItsShape(const Json& selector) {
  const auto is_hidden = [](const Json& expression) {
    return IsPlaceholder(Walk(expression, "operator")) || IsPlaceholder(expression["values"]);
  };
  const Json& expressions = Walk(selector, "matchExpressions");
  return IsPlaceholder(expressions) || IsPlaceholder(selector["matchLabels"]) ||
         std::ranges::any_of(ItemsOf(expressions), is_hidden);
}

StandIn::StandIn(const Object& owner, const Json& spec, const std::string& path)
    : cluster_(spec["clusterName"].text()), object_(owner) {
  object_.fields = &EveryField();
  object_.json = Keep(Type::kObject, {owner.json["metadata"].WithKey("metadata"),
                                      Copy(spec, path).WithKey("spec")});
}

Json StandIn::Keep(Type type, std::vector<Json> children) {
  return {type, absl::Span<const Json>(containers_.emplace_back(std::move(children)))};
}

Json StandIn::Copy(const Json& json, const std::string& path) {
  const absl::string_view key = json.key();
  if (key == "selector") return CopySelector(json, path);
  const bool is_reference = key == "templateRef" || key == "remediationTemplate";
  if (key == "clusterName" || key == "maxInFlight" || (is_reference && json.is_container())) {
    return json;
  }
  if (IsPlaceholder(json) || std::ranges::any_of(ItemsOf(json), IsPlaceholder)) {
    unknown_.push_back(path);
    return ValidValue(key);
  }
  const bool is_word = json.type() == Type::kString && !json.text().empty();
  if (key == "status" && (is_word || json.type() == Type::kBool)) return ValidValue(key);
  if (!json.is_container()) return json;

  std::vector<Json> children;
  children.reserve(json.children().size());
  for (const Json& child : json.children()) {
    const std::string place = json.type() == Type::kArray
                                  ? absl::StrCat(path, "[", children.size(), "]")
                                  : absl::StrCat(path, ".", Echo(child.key()));
    children.push_back(Copy(child, place).WithKey(child.key()));
  }
  return Keep(json.type(), std::move(children));
}

Json StandIn::CopySelector(const Json& selector, const std::string& path) {
  if (HidesItsShape(selector)) {
    unknown_.push_back(path);
    const Json labels = Keep(Type::kObject, {Text("").WithKey("any")});
    return Keep(Type::kObject, {labels.WithKey("matchLabels")});
  }
  const Json& given = selector["matchLabels"];
  if (given.type() != Type::kObject) return selector;
  std::vector<Json> labels(given.children().begin(), given.children().end());
  for (Json& label : labels) {
    if (label.key() == core::kClusterLabel &&
        core::Equal(label.text(), cluster_) == core::Truth::kUnknown) {
      label = Text(cluster_).WithKey(label.key());
    }
  }
  return Keep(Type::kObject, {selector["matchExpressions"].WithKey("matchExpressions"),
                              Keep(Type::kObject, std::move(labels)).WithKey("matchLabels")});
}

}  // namespace kverdict::kube::policy
