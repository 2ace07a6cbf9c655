#include "kube/selector.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

const Json& LabelsOf(const Object& object) { return object.json["metadata"]["labels"]; }

size_t CountAll(const std::vector<const std::vector<uint32_t>*>& lists) {
  size_t count = 0;
  for (const std::vector<uint32_t>* list : lists) count += list->size();
  return count;
}

}  // namespace

Selector Selector::Read(const Field& selector) {
  Selector result = ReadLabels(selector["matchLabels"]);
  for (const Field& expression : selector["matchExpressions"].Items()) {
    result.ReadExpression(expression);
  }
  return result;
}

Selector Selector::ReadLabels(const Field& labels) {
  Selector result;
  for (const auto& [key, value] : labels.Members()) result.Require(key, value.String());
  return result;
}

void Selector::Require(absl::string_view key, absl::string_view value) {
  requirements_.push_back({key, Operator::kIn, {value}});
}

void Selector::ReadExpression(const Field& expression) {
  Requirement requirement{expression["key"].String(), Operator::kIn, {}};
  if (requirement.key.empty()) expression["key"].Fail("required; name the label");

  const absl::string_view name = expression["operator"].String();
  if (name == "NotIn") {
    requirement.op = Operator::kNotIn;
  } else if (name == "Exists") {
    requirement.op = Operator::kExists;
  } else if (name == "DoesNotExist") {
    requirement.op = Operator::kDoesNotExist;
  } else if (name != "In") {
    expression["operator"].Fail(
        absl::StrCat(Quoted(name), " is not an operator; write In, NotIn, Exists or DoesNotExist"));
  }

  std::vector<absl::string_view>& values = requirement.values;
  for (const Field& value : expression["values"].Items()) values.push_back(value.String());
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const bool takes_values = requirement.op == Operator::kIn || requirement.op == Operator::kNotIn;
  if (takes_values == values.empty()) {
    expression["values"].Fail(
        absl::StrCat(Echo(name), takes_values ? " needs at least one value" : " takes no values"));
  }
  requirements_.push_back(std::move(requirement));
}

bool Selector::Matches(const Object& object) const {
  const Json& labels = LabelsOf(object);
  return std::all_of(requirements_.begin(), requirements_.end(), [&](const Requirement& required) {
    const Json* label = labels.Find(required.key);
    const bool found =
        label != nullptr &&
        (required.values.empty() ||
         std::binary_search(required.values.begin(), required.values.end(), label->text()));
    return found == (required.op == Operator::kIn || required.op == Operator::kExists);
  });
}

LabelIndex::LabelIndex(Objects objects) : objects_(objects.begin(), objects.end()) {
  for (uint32_t position = 0; position < objects_.size(); ++position) {
    all_.push_back(position);
    const Json& labels = LabelsOf(*objects_[position]);
    if (labels.type() != Json::Type::kObject) continue;
    for (const Json& label : labels.children()) {
      by_key_[label.key()].push_back(position);
      by_label_[{label.key(), label.text()}].push_back(position);
    }
  }
  FindCommonKeys();
}

void LabelIndex::FindCommonKeys() {
  for (const auto& [key, with] : by_key_) {
    if (2 * with.size() <= all_.size()) continue;
    std::set_difference(all_.begin(), all_.end(), with.begin(), with.end(),
                        std::back_inserter(common_keys_[key].without));
  }
  for (const auto& [label, positions] : by_label_) {
    const auto common = common_keys_.find(label.first);
    if (common != common_keys_.end()) common->second.values.push_back(label.second);
  }
}

std::vector<const Object*> LabelIndex::Select(const Selector& selector) const {
  std::vector<const Positions*> fewest = {&all_};
  size_t fewest_count = all_.size();
  for (const Selector::Requirement& requirement : selector.requirements_) {
    std::vector<const Positions*> candidates = Candidates(requirement);
    const size_t count = CountAll(candidates);
    if (count < fewest_count) {
      fewest = std::move(candidates);
      fewest_count = count;
    }
  }

  Positions matches;
  for (const Positions* positions : fewest) {
    std::copy_if(positions->begin(), positions->end(), std::back_inserter(matches),
                 [&](uint32_t position) { return selector.Matches(*objects_[position]); });
  }
  std::sort(matches.begin(), matches.end());
  std::vector<const Object*> selected;
  selected.reserve(matches.size());
  for (const uint32_t position : matches) selected.push_back(objects_[position]);
  return selected;
}

std::vector<const LabelIndex::Positions*> LabelIndex::Carrying(
    const Selector::Requirement& requirement) const {
  std::vector<const Positions*> carrying;
  const auto add = [&](const auto& map, const auto& key) {
    if (const auto found = map.find(key); found != map.end()) carrying.push_back(&found->second);
  };
  if (requirement.values.empty()) add(by_key_, requirement.key);
  for (const absl::string_view value : requirement.values) {
    add(by_label_, std::make_pair(requirement.key, value));
  }
  return carrying;
}

std::vector<const LabelIndex::Positions*> LabelIndex::Candidates(
    const Selector::Requirement& requirement) const {
  std::vector<const Positions*> carrying = Carrying(requirement);
  if (requirement.op == Selector::Operator::kIn || requirement.op == Selector::Operator::kExists) {
    return carrying;
  }
  // If half of the objects or more meet the requirement, trying all costs at most twice as much.
  if (2 * CountAll(carrying) <= all_.size()) return {&all_};
  const CommonKey& key = common_keys_.at(requirement.key);
  std::vector<const Positions*> others = {&key.without};
  if (requirement.values.empty()) return others;
  for (const absl::string_view value : key.values) {
    if (std::binary_search(requirement.values.begin(), requirement.values.end(), value)) continue;
    others.push_back(&by_label_.at(std::make_pair(requirement.key, value)));
  }
  return others;
}

}  // namespace kverdict::kube
