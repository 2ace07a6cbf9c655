#include "decisions/policy/core/nearest.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "decisions/policy/core/matching.h"
#include "values/interruption.h"
#include "values/text.h"

namespace kverdict::policy {
namespace {

using Operator = Requirement::Operator;

size_t EditDistance(absl::string_view a, absl::string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string LabelText(absl::string_view key, absl::string_view value) {
  return absl::StrCat(Echo(key), "=", value == kUnknownValue ? "?" : Echo(value));
}

std::string RequirementText(const Requirement& requirement) {
  const absl::string_view key = Echo(requirement.key);
  if (requirement.from_match_labels) return LabelText(key, requirement.values.front());
  if (requirement.op == Operator::kExists) return absl::StrCat(key, " Exists");
  if (requirement.op == Operator::kDoesNotExist) return absl::StrCat(key, " DoesNotExist");
  return absl::StrCat(key, requirement.op == Operator::kIn ? " In (" : " NotIn (",
                      NameSome(requirement.values), ")");
}

struct Miss {
  const Pool* pool = nullptr;
  std::vector<const Requirement*> failed = {};
  size_t distance = std::numeric_limits<size_t>::max();
};

void MeasureDistance(Miss& miss) {
  for (const Requirement* requirement : miss.failed) {
    if (!requirement->from_match_labels) continue;
    const std::string wanted = RequirementText(*requirement);
    for (const Labels* labels : {&miss.pool->labels, &miss.pool->own_labels}) {
      for (const auto& [key, label] : *labels) {
        const std::string given = LabelText(key, label.value);
        if (Interrupted(wanted.size() * given.size())) return;
        const auto [shorter, longer] = std::minmax({wanted.size(), given.size()});
        if (longer - shorter >= miss.distance) continue;
        miss.distance = std::min(miss.distance, EditDistance(wanted, given));
      }
    }
  }
}

std::string Reason(const Pool& pool, const Requirement& requirement) {
  if (const auto label = pool.labels.find(requirement.key); label != pool.labels.end()) {
    return absl::StrCat("its Machines have ", LabelText(label->first, label->second.value));
  }
  if (pool.own_labels.contains(requirement.key)) {
    return "that label is in its own metadata, which does not reach its Machines";
  }
  return "its Machines lack that label";
}

}  // namespace

std::string DescribeNearest(const std::vector<Requirement>& selector,
                            const std::vector<Pool>& pools, const std::vector<size_t>& candidates) {
  Miss best;
  for (const size_t candidate : candidates) {
    if (Interrupted(selector.size())) break;
    Miss miss = {&pools[candidate]};
    for (const Requirement& requirement : selector) {
      if (Meets(*miss.pool, requirement) == Truth::kNo) miss.failed.push_back(&requirement);
    }
    if (best.pool != nullptr && miss.failed.size() > best.failed.size()) continue;
    MeasureDistance(miss);
    const auto rank = [](const Miss& each) {
      return std::make_tuple(each.failed.size(), each.distance, absl::string_view(each.pool->name));
    };
    if (best.pool == nullptr || rank(miss) < rank(best)) best = std::move(miss);
  }
  if (best.failed.empty()) return "";
  const size_t more = best.failed.size() - 1;
  return absl::StrCat(" The nearest is ", best.pool->name, ", which fails ",
                      RequirementText(*best.failed.front()), ": ",
                      Reason(*best.pool, *best.failed.front()), ".",
                      more == 0 ? "" : absl::StrCat(" It fails ", more, " more."));
}

}  // namespace kverdict::policy
