#include "decisions/policy/core/review.h"

#include <algorithm>
#include <limits>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "decisions/policy/core/labels.h"
#include "decisions/policy/core/matching.h"
#include "decisions/policy/core/nearest.h"
#include "decisions/policy/core/settings_rules.h"
#include "decisions/policy/rules.h"
#include "values/interruption.h"
#include "values/text.h"

namespace kverdict::policy {
namespace {

namespace rule = rules::policy;

// How many pools one review compares with selectors that match none: each compares all its scope.
constexpr int64_t kMaxNearMisses = 20000;
constexpr int32_t kUsualControlPlane = 3;

int32_t Sum(int32_t a, int32_t b) {
  return static_cast<int32_t>(
      std::min<int64_t>(int64_t{a} + b, std::numeric_limits<int32_t>::max()));
}

// The fewest machines of which this percentage is one, and the other way round.
int32_t Enough(int32_t value) { return (99 + value) / value; }

// The rules that look at one check together with its pools.
class PoolRules {
 public:
  PoolRules(const Manifests& manifests, const Coverage& coverage, size_t position,
            v1::PolicyReview& review)
      : manifests_(manifests),
        coverage_(coverage),
        position_(position),
        check_(manifests.checks[position]),
        settings_(*check_.settings),
        watch_(coverage.of_check[position]),
        review_(review) {
    total_known_ = !watch_.pools.empty() && !watch_.may_watch_others;
    for (const size_t index : watch_.pools) {
      const Pool& pool = manifests.pools[index];
      pools_.push_back(&pool);
      const Size size = pool.size.value_or(Size{});
      total_known_ = total_known_ && pool.size.has_value();
      total_ = {Sum(total_.smallest, size.smallest), Sum(total_.largest, size.largest)};
    }
    if (const auto& bounds = settings_.bounds) {
      bounds_ = &*bounds;
      if (!bounds_->range && bounds_->max_unhealthy.percent) {
        percent_ = bounds_->max_unhealthy.value;
      }
    }
  }

  void Judge(int64_t& near_misses_left) {
    const bool selects_nothing = SelectsNothing(near_misses_left);
    const bool has_limit = bounds_ != nullptr && !NeverRemediates(*bounds_);
    const auto single = std::ranges::find_if(pools_, [this](const Pool* pool) {
      return settings_.built_in && pool->kubeadm && pool->size && pool->size->largest == 1;
    });
    if (has_limit && (single == pools_.end() || pools_.size() > 1)) Rounding();
    if (has_limit && HasTotal() && !Surge(&Size::smallest)) Surge(&Size::largest);
    Overlap();
    if (check_.replaces_conditions && settings_.conditions.empty() &&
        settings_.all_conditions_known) {
      Add(rule::kOverrideDropsChecks, settings_.path,
          " replaces the class's check whole and lists no condition, so a Node that is not ready "
          "is never remediated.");
    }
    if (single != pools_.end()) {
      Add(rule::kSingleControlPlane, (*single)->name,
          " has 1 machine, which is never replaced once the control plane is initialized.");
    }
    if (has_limit) NoBreaker();
    NotJudged(selects_nothing);
    for (const Pool* pool : pools_) {
      if (InterruptedAfterWriting(sizeof(v1::PolicyPool) + pool->name.size())) break;
      Tabulate(*pool, *review_.add_pools());
    }
  }

 private:
  template <typename... Words>
  v1::Finding& Add(const Rule& fired, const Words&... words) {
    return AddFinding(*review_.mutable_findings(), fired, absl::StrCat(words...));
  }

  bool HasTotal() const { return total_known_ && total_.largest > 0; }
  int32_t Fewest() const { return std::max(total_.smallest, 1); }

  bool OnlyControlPlanes() const { return !pools_.empty() && !watch_.may_watch_workers; }

  std::string PoolNames() const {
    std::vector<absl::string_view> names;
    names.reserve(pools_.size());
    for (const Pool* pool : pools_) names.emplace_back(pool->name);
    return NameSome(names);
  }

  bool SelectsNothing(int64_t& near_misses_left) {
    const auto in_scope = coverage_.pools_in.find(check_.scope);
    if (!pools_.empty() || watch_.may_watch_others || in_scope == coverage_.pools_in.end()) {
      return false;
    }
    const std::vector<size_t>& candidates = in_scope->second;
    const std::string nearest =
        near_misses_left > 0 ? DescribeNearest(check_.selector, manifests_.pools, candidates) : "";
    near_misses_left -= std::ssize(candidates);
    v1::Finding& finding = Add(rule::kSelectsNothing, "spec.selector matches no pool, of ",
                               candidates.size(), " in its ", check_.scope.noun(), ".", nearest);
    if (!manifests_.clusters.contains(check_.scope)) finding.set_severity(v1::SEVERITY_WARNING);
    return true;
  }

  // The MachineSets that OpenShift's installer makes are seldom among the manifests.
  bool SeesAllItsPools() const {
    const auto names_sets = [](const Requirement& requirement) {
      return requirement.key == kMachineSetLabel && requirement.op == Requirement::Operator::kIn;
    };
    return !check_.scope.dialect->has_installed_pools || OnlyControlPlanes() ||
           std::ranges::any_of(check_.selector, names_sets);
  }

  void Rounding() {
    if (HasTotal() && bounds_->Limit(total_.largest) == 0 && SeesAllItsPools()) {
      Add(rule::kRoundsToZero, settings_.bound, ", which rounds down to 0 of ",
          total_.smallest < total_.largest ? "at most " : "", Counted(total_.largest, "machine"),
          " in ", PoolNames(), ", so none can ever be remediated.")
          .set_remedy(absl::StrCat("Set the limit to 1, or to at least ", Enough(Fewest()), "%."));
    } else if (HasTotal() && bounds_->Limit(Fewest()) == 0) {
      Add(rule::kZeroWhenSmall, settings_.bound, ", which rounds down to 0 with ",
          Counted(Fewest(), "machine"), " in ", PoolNames(), ". Nothing is remediated below ",
          Enough(percent_), " machines.");
    } else if (!total_known_ && OnlyControlPlanes() && bounds_->Limit(kUsualControlPlane) == 0) {
      Add(rule::kZeroWhenSmall, settings_.bound, ", which rounds down to 0 if ", PoolNames(),
          " has the usual ", kUsualControlPlane, " machines. Nothing is remediated below ",
          Enough(percent_), ".");
    }
  }

  // With all pools at that end of their sizes.
  bool Surge(int32_t Size::* end) {
    const int32_t total = total_.*end;
    if (bounds_->Limit(total) < 1) return false;
    for (const Pool* pool : pools_) {
      if (!pool->surge || !pool->size) continue;
      const int32_t size = (*pool->size).*end;
      const auto surge =
          static_cast<int32_t>(std::clamp<int64_t>(pool->surge->RoundedUp(size), 0, size));
      const int32_t limit = bounds_->Limit(Sum(total, surge));
      if (surge <= limit) continue;
      Add(rule::kSurgeClosesGate, "A rollout of ", pool->name, " at ", Counted(size, "machine"),
          " starts ", surge, " at once (maxSurge). ", settings_.bound, ", which allows ", limit,
          " to be not healthy, so nothing is remediated while they boot.");
      return true;
    }
    return false;
  }

  void Overlap() {
    for (const size_t pool : watch_.pools) {
      const std::vector<size_t>& watchers = coverage_.watchers[pool];
      if (watchers.size() < 2) continue;
      const size_t other = watchers[watchers.front() == position_ ? 1 : 0];
      Add(rule::kOverlap, manifests_.pools[pool].name, " is also watched by ",
          manifests_.checks[other].name,
          watchers.size() > 2 ? absl::StrCat(" and ", watchers.size() - 2, " more") : "",
          ". Each gate counts on its own, so one may remediate what another holds back.");
      return;
    }
  }

  void NoBreaker() {
    const bool replaced_at_once = std::ranges::any_of(pools_, [](const Pool* pool) {
      return !pool->control_plane || !pool->scope.dialect->guards_control_plane;
    });
    const bool allows_all =
        total_known_ ? total_.largest >= 3 && bounds_->Limit(total_.largest) >= total_.largest
                     : percent_ >= 100;
    if (settings_.built_in && replaced_at_once && allows_all &&
        FindReadyCheck(settings_, "Unknown") != nullptr) {
      Add(rule::kNoBreaker, settings_.bound, ", so a network partition would have all of ",
          PoolNames(), " replaced at once.");
    }
  }

  void NotJudged(bool selects_nothing) {
    std::vector<std::string> reasons;
    if (!settings_.unknown.empty()) {
      const std::vector<absl::string_view> paths(settings_.unknown.begin(),
                                                 settings_.unknown.end());
      reasons.push_back(absl::StrCat("A placeholder hides ", NameSome(paths), "."));
    }
    if (check_.class_missing) reasons.emplace_back("Its class is not among the manifests.");
    if (pools_.empty() && !selects_nothing) {
      reasons.emplace_back("The manifests show no pool that it surely watches.");
      if (watch_.perhaps != nullptr) {
        reasons.push_back(
            absl::StrCat("Whether it watches ", watch_.perhaps->name,
                         " depends on a label, namespace or cluster that they leave open."));
      }
    }
    if (!total_known_ && percent_ > 0 && percent_ < 100) {
      reasons.push_back(
          absl::StrCat(settings_.bound, ", which needs at least ", Enough(percent_), " machines",
                       pools_.empty() ? "" : absl::StrCat("; how many it watches in ", PoolNames()),
                       watch_.may_watch_others && !pools_.empty() ? " and perhaps elsewhere" : "",
                       pools_.empty() ? "." : " is unknown."));
    }
    if (!reasons.empty()) Add(rule::kNotJudged, absl::StrJoin(reasons, " "));
  }

  void Tabulate(const Pool& pool, v1::PolicyPool& row) const {
    row.set_name(pool.name);
    if (pool.size && pool.size->largest > 0) row.set_size(std::max(pool.size->smallest, 1));
    if (bounds_ == nullptr || (percent_ >= 0 && !HasTotal())) return;
    row.set_limit(bounds_->Limit(Fewest()));
    if (!row.has_size()) return;
    int32_t remediates = std::clamp(row.limit(), 0, row.size());
    if (bounds_->range && remediates < bounds_->range->lower) remediates = 0;
    // Its owner keeps etcd's quorum.
    if (pool.kubeadm && settings_.built_in) remediates = std::min(remediates, (row.size() - 1) / 2);
    row.set_remediates(remediates);
  }

  const Manifests& manifests_;
  const Coverage& coverage_;
  size_t position_;
  const Check& check_;
  const Settings& settings_;
  const Watch& watch_;
  v1::PolicyReview& review_;
  std::vector<const Pool*> pools_;
  bool total_known_ = false;
  Size total_;
  const remediation::Bounds* bounds_ = nullptr;  // Null if they are unknown.
  int32_t percent_ = -1;                         // Negative if the limit is no percentage.
};

void FindUncovered(const Manifests& manifests, const Coverage& coverage,
                   std::vector<v1::PolicyReview>& reviews) {
  std::set<Scope> with_check;
  for (const Check& check : manifests.checks) {
    if (!check.settings_only && check.scope.cluster != kUnknownValue) {
      with_check.insert(check.scope);
    }
  }
  for (size_t i = 0; i < manifests.pools.size(); ++i) {
    const Pool& pool = manifests.pools[i];
    if (coverage.may_be_watched[i] || !pool.needs_check || !with_check.contains(pool.scope) ||
        (pool.size && pool.size->largest == 0)) {
      continue;
    }
    AddFinding(*reviews[pool.subject].mutable_findings(), rule::kUncoveredPool,
               absl::StrCat("No health check watches ", pool.name, ", though its ",
                            pool.scope.noun(), " has some."));
  }
}

}  // namespace

std::vector<v1::PolicyReview> Review(const Manifests& manifests) {
  std::vector<v1::PolicyReview> reviews(manifests.subject_count);
  const Coverage coverage = Match(manifests);
  int64_t near_misses_left = kMaxNearMisses;
  for (size_t i = 0; i < manifests.checks.size(); ++i) {
    const Check& check = manifests.checks[i];
    const Settings& settings = *check.settings;
    if (Interrupted(1 + settings.conditions.size())) break;
    Findings& findings = *reviews[check.subject].mutable_findings();
    const int first = findings.size();
    if (!settings.invalid.empty()) {
      AddFinding(findings, rule::kInvalid, settings.invalid);
    } else if (!settings.unreadable.empty()) {
      AddFinding(findings, rule::kNotJudged, settings.unreadable);
    } else {
      JudgeSettings(settings, findings);
      if (!check.settings_only) {
        PoolRules(manifests, coverage, i, reviews[check.subject]).Judge(near_misses_left);
      }
    }
    for (int j = first; j < findings.size(); ++j) {
      findings[j].mutable_message()->insert(0, check.prefix);
      InterruptedAfterWriting(findings[j].message().size());
    }
  }
  FindUncovered(manifests, coverage, reviews);
  for (v1::PolicyReview& review : reviews) {
    auto& pools = *review.mutable_pools();
    std::stable_sort(
        pools.pointer_begin(), pools.pointer_end(),
        [](const v1::PolicyPool* a, const v1::PolicyPool* b) { return a->name() < b->name(); });
  }
  return reviews;
}

}  // namespace kverdict::policy
