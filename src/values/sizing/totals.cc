#include "values/sizing/totals.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"

namespace kverdict {
namespace {

using HeldBack = v1::RequestTotals::HeldBack;

// Neither is negative.
int64_t Plus(int64_t a, int64_t b) {
  return a + std::min(b, std::numeric_limits<int64_t>::max() - a);
}

void Add(const v1::RequestSum& part, v1::RequestSum& sum) {
  sum.set_cpu_millicores(Plus(sum.cpu_millicores(), part.cpu_millicores()));
  sum.set_memory_bytes(Plus(sum.memory_bytes(), part.memory_bytes()));
}

void Add(const v1::RequestTotals& part, v1::RequestTotals& sum) {
  sum.set_workloads(sum.workloads() + part.workloads());
  sum.set_pods(Plus(sum.pods(), part.pods()));
  Add(part.current(), *sum.mutable_current());
  Add(part.recommended(), *sum.mutable_recommended());
  Add(part.effective(), *sum.mutable_effective());
  auto& rules = *sum.mutable_held_back();
  for (const HeldBack& held : part.held_back()) {
    const auto known = std::find_if(rules.begin(), rules.end(), [&held](const HeldBack& each) {
      return each.rule() == held.rule();
    });
    HeldBack& total = known != rules.end() ? *known : *rules.Add();
    total.set_rule(held.rule());
    total.set_workloads(total.workloads() + held.workloads());
    Add(held.savings(), *total.mutable_savings());
    Add(held.increases(), *total.mutable_increases());
  }
}

double LargerShare(const v1::RequestSum& part, const v1::RequestSum& whole) {
  const auto share = [](int64_t some, int64_t all) {
    return static_cast<double>(some) / static_cast<double>(std::max<int64_t>(all, 1));
  };
  return std::max(share(part.cpu_millicores(), whole.cpu_millicores()),
                  share(part.memory_bytes(), whole.memory_bytes()));
}

std::string WithTenths(double number, absl::string_view suffix) {
  const std::string digits = absl::StrFormat("%.1f", number);
  return absl::StrCat(absl::StripSuffix(digits, ".0"), suffix);
}

}  // namespace

void SortHeldBack(v1::RequestTotals& totals) {
  const auto rank = [&totals](const HeldBack& held) {
    return std::tuple<double, double, const std::string&>(
        -LargerShare(held.savings(), totals.current()),
        -LargerShare(held.increases(), totals.current()), held.rule());
  };
  auto& rules = *totals.mutable_held_back();
  std::sort(rules.pointer_begin(), rules.pointer_end(),
            [&rank](const HeldBack* a, const HeldBack* b) { return rank(*a) < rank(*b); });
}

void SumUpTotals(v1::DecideObjectsResponse& response) {
  response.clear_namespace_totals();
  response.clear_totals();
  std::map<absl::string_view, v1::RequestTotals> by_namespace;
  for (const v1::DecisionResult& result : response.results()) {
    if (!result.restrictions().has_totals()) continue;
    const absl::string_view name = result.subject().namespace_();
    Add(result.restrictions().totals(), by_namespace[name.empty() ? "default" : name]);
  }
  for (auto& [name, totals] : by_namespace) {
    SortHeldBack(totals);
    Add(totals, *response.mutable_totals());
    v1::NamespaceTotals& entry = *response.add_namespace_totals();
    entry.set_namespace_(std::string(name));
    *entry.mutable_totals() = std::move(totals);
  }
  if (response.has_totals()) SortHeldBack(*response.mutable_totals());
}

std::string ReadableQuantity(int64_t count, Scale scale) {
  constexpr int64_t kMostDigits = 4;
  constexpr double kTooManyDigits = 9999.5;
  std::string exact = QuantityText(count, scale);
  if (std::ranges::count_if(exact, absl::ascii_isdigit) <= kMostDigits) return exact;
  auto number = static_cast<double>(count);
  if (scale == Scale::kMilli) return WithTenths(number / 1000, "");
  for (const absl::string_view suffix : {"Ki", "Mi"}) {
    number /= 1024;
    if (number < kTooManyDigits) return absl::StrFormat("%.0f%s", number, suffix);
  }
  number /= 1024;
  return number < 1024 ? WithTenths(number, "Gi") : WithTenths(number / 1024, "Ti");
}

std::string ReadableSum(const v1::RequestSum& sum) {
  std::string text;
  if (sum.cpu_millicores() > 0) {
    absl::StrAppend(&text, ReadableQuantity(sum.cpu_millicores(), Scale::kMilli), " CPU");
  }
  if (sum.memory_bytes() > 0) {
    absl::StrAppend(&text, text.empty() ? "" : " and ",
                    ReadableQuantity(sum.memory_bytes(), Scale::kOne), " of memory");
  }
  return text;
}

std::string ReadableHold(const HeldBack& held) {
  const std::string savings = ReadableSum(held.savings());
  const std::string increases = ReadableSum(held.increases());
  // Such as that of an init container which needs less than the rest of its pod.
  if (savings.empty() && increases.empty()) return "a change that leaves the total as it is";
  return absl::StrCat(savings.empty() ? "" : "savings of ", savings,
                      savings.empty() || increases.empty() ? "" : "; ",
                      increases.empty() ? "" : "increases of ", increases);
}

}  // namespace kverdict
