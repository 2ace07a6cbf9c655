#include "decisions/restrictions/reader/placement/requirement.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/numbers.h"
#include "objects/object.h"
#include "objects/string_fields.h"

namespace kverdict::kube::restrictions {
namespace {

using Operator = Requirement::Operator;

constexpr std::array<Choice<Operator>, 6> kOperators = {{
    {"In", Operator::kIn},
    {"NotIn", Operator::kNotIn},
    {"Exists", Operator::kExists},
    {"DoesNotExist", Operator::kDoesNotExist},
    {"Gt", Operator::kGt},
    {"Lt", Operator::kLt},
}};

bool IsLess(absl::string_view left, absl::string_view right) {
  int64_t a = 0;
  int64_t b = 0;
  return absl::SimpleAtoi(left, &a) && absl::SimpleAtoi(right, &b) && a < b;
}

}  // namespace

Requirement Requirement::Read(absl::string_view key, const Field& expression) {
  const Operator op = RequiredChoice(expression["operator"], kOperators);
  std::vector<absl::string_view> values;
  for (const Field& value : expression["values"].Items()) values.push_back(value.String());
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return {key, op, std::move(values)};
}

bool Requirement::Matches(std::optional<absl::string_view> value) const {
  if (!value) return op == Operator::kNotIn || op == Operator::kDoesNotExist;
  switch (op) {
    case Operator::kIn:
      return std::ranges::binary_search(values, *value) && !IsMasked(*value);
    case Operator::kNotIn:
      return !std::ranges::binary_search(values, *value);
    case Operator::kGt:
      return values.size() == 1 && IsLess(values[0], *value);
    case Operator::kLt:
      return values.size() == 1 && IsLess(*value, values[0]);
    default:
      return op == Operator::kExists;
  }
}

}  // namespace kverdict::kube::restrictions
