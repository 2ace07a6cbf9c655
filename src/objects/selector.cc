#include "objects/selector.h"

#include <algorithm>
#include <utility>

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
  Add(key, {.required = true, .only = true, .values = {value}});
}

void Selector::ReadExpression(const Field& expression) {
  const absl::string_view key = expression["key"].String();
  if (key.empty()) expression["key"].Fail("required; name the label");

  const absl::string_view name = expression["operator"].String();
  const bool takes_values = name == "In" || name == "NotIn";
  if (!takes_values && name != "Exists" && name != "DoesNotExist") {
    expression["operator"].Fail(
        absl::StrCat(Quoted(name), " is not an operator; write In, NotIn, Exists or DoesNotExist"));
  }

  Requirement requirement{.required = name == "In" || name == "Exists",
                          .only = name == "In" || name == "DoesNotExist"};
  for (const Field& value : expression["values"].Items()) requirement.values.insert(value.String());
  if (takes_values == requirement.values.empty()) {
    expression["values"].Fail(
        absl::StrCat(Echo(name), takes_values ? " needs at least one value" : " takes no values"));
  }
  Add(key, std::move(requirement));
}

void Selector::Add(absl::string_view key, Requirement added) {
  masked_ |= IsMasked(key) || std::any_of(added.values.begin(), added.values.end(), IsMasked);
  Requirement& all = requirements_[key];
  if (added.required && !std::exchange(all.required, true)) ++required_keys_;
  if (added.only) {
    absl::erase_if(added.values, [&](absl::string_view value) { return !all.Allows(value); });
    all.only = true;
    all.values = std::move(added.values);
  } else if (all.only) {
    for (const absl::string_view value : added.values) all.values.erase(value);
  } else {
    all.values.insert(added.values.begin(), added.values.end());
  }
}

// Goes through the requirements or the labels, whichever are fewer.
bool Selector::Matches(const Object& object) const {
  const Json& labels = LabelsOf(object);
  if (requirements_.size() <= labels.children().size()) {
    return std::all_of(requirements_.begin(), requirements_.end(), [&](const auto& entry) {
      const Json* label = labels.Find(entry.first);
      return label == nullptr ? !entry.second.required : entry.second.Allows(label->text());
    });
  }
  size_t required_found = 0;
  for (const Json& label : labels.children()) {
    const auto found = requirements_.find(label.key());
    if (found == requirements_.end()) continue;
    if (!found->second.Allows(label.text())) return false;
    if (found->second.required) ++required_found;
  }
  return required_found == required_keys_;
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
  for (const auto& [key, requirement] : selector.requirements_) {
    std::vector<const Positions*> candidates = Candidates(key, requirement);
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
    absl::string_view key, const absl::flat_hash_set<absl::string_view>& values) const {
  std::vector<const Positions*> carrying;
  const auto add = [&](const auto& map, const auto& entry) {
    if (const auto found = map.find(entry); found != map.end()) carrying.push_back(&found->second);
  };
  if (values.empty()) add(by_key_, key);
  for (const absl::string_view value : values) add(by_label_, std::make_pair(key, value));
  return carrying;
}

std::vector<const LabelIndex::Positions*> LabelIndex::Candidates(
    absl::string_view key, const Selector::Requirement& requirement) const {
  const auto& [required, only, values] = requirement;
  if (required && only && values.empty()) return {};
  std::vector<const Positions*> carrying = Carrying(key, values);
  if (required && (only || values.empty())) return carrying;

  // Those are ruled out. If half or more remain, trying all costs at most twice as much.
  if (2 * CountAll(carrying) <= all_.size()) {
    return required ? Carrying(key, {}) : std::vector{&all_};
  }
  const CommonKey& common = common_keys_.at(key);
  std::vector<const Positions*> others = {&common.without};
  if (only) return others;
  for (const absl::string_view value : common.values) {
    if (!values.contains(value)) others.push_back(&by_label_.at(std::make_pair(key, value)));
  }
  return others;
}

}  // namespace kverdict::kube
