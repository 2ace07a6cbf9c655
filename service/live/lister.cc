#include "live/lister.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "input/documents.h"
#include "input/text.h"
#include "objects/rules.h"
#include "terminal/terminal.h"
#include "values/errors.h"
#include "values/text.h"

namespace kverdict::cli {
namespace {

void DoubtKind(const kube::Kind& kind, absl::string_view namespace_name, absl::string_view reason,
               ObjectSet& objects) {
  objects.AddDoubt({.group = std::string(kind.group),
                    .kind = std::string(kind.name),
                    .namespace_name = Printable(namespace_name),
                    .reason = Printable(reason),
                    .remedy = std::string(rules::input::kKindUnreadable.remedy)});
}

}  // namespace

Lister::Lister(Kubectl kubectl, std::string cluster_name, Progress& progress, Findings& warnings)
    : kubectl_(std::move(kubectl)),
      cluster_name_(std::move(cluster_name)),
      progress_(progress),
      warnings_(warnings) {}

absl::Status Lister::Discover() {
  progress_.Set("");  // kubectl may be asking for a password.
  absl::StatusOr<Kubectl::Served> served = kubectl_.Discover();
  if (!served.ok()) return InFile(cluster_name_, served.status());
  served_ = std::move(served->kinds);
  if (!served->complete) {
    registered_ = ListApiServices();
    discovery_failed_ = true;
    AddFinding(warnings_, rules::input::kKindUnreadable,
               absl::StrCat("Some API groups of ", cluster_name_,
                            " did not answer, so their kinds are left out."));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Lister::List(const kube::Kind& wanted, absl::string_view namespace_name,
                                  ObjectSet& into, const ListFilter& filter) {
  const ObjectKind* kind = Served(wanted);
  if (kind == nullptr) {
    if (MayBeDown(wanted.group)) {
      DoubtKind(wanted, "",
                absl::StrCat("the API ", wanted.group, " of ", cluster_name_, " may be down"),
                into);
    }
    return false;
  }
  const absl::string_view scope = kind->namespaced ? namespace_name : "";
  absl::Status status = Fetch(*kind, scope, filter, into);
  if (status.ok()) return true;
  if (!tolerant_ && !absl::IsPermissionDenied(status)) return status;
  GiveUp(wanted, scope, ResourceName(*kind), status, into);
  return false;
}

absl::Status Lister::ListOnce(const kube::Kind& wanted, absl::string_view namespace_name,
                              ObjectSet& into) {
  const ObjectKind* kind = Served(wanted);
  if (kind == nullptr) return List(wanted, namespace_name, into).status();
  const auto everywhere = listed_.find({kind, ""});
  if (everywhere != listed_.end() && everywhere->second) return absl::OkStatus();
  const auto [attempt, first] =
      listed_.try_emplace({kind, kind->namespaced ? std::string(namespace_name) : ""}, false);
  if (!first) return absl::OkStatus();
  const absl::StatusOr<bool> had = List(wanted, namespace_name, into);
  attempt->second = had.value_or(false);
  return had.status();
}

void Lister::GiveUp(const kube::Kind& kind, absl::string_view namespace_name,
                    absl::string_view resource, const absl::Status& why, ObjectSet& into) {
  const std::string what = absl::StrCat(resource, " of ", cluster_name_);
  std::string message = Printable(absl::StrCat("Could not list ", what, ": ", why.message()));
  const auto says_it = [&message](const v1::Finding& each) { return each.message() == message; };
  if (std::none_of(warnings_.begin(), warnings_.end(), says_it)) {
    AddFinding(warnings_, rules::input::kKindUnreadable, std::move(message));
  }
  DoubtKind(kind, namespace_name, absl::StrCat(what, " could not be listed"), into);
}

const ObjectKind* Lister::Served(const kube::Kind& wanted) const {
  const auto kind = std::ranges::find_if(served_, [&wanted](const ObjectKind& served) {
    return served.group == wanted.group && served.kind == wanted.name;
  });
  return kind == served_.end() ? nullptr : &*kind;
}

absl::Status Lister::Fetch(const ObjectKind& kind, absl::string_view namespace_name,
                           const ListFilter& filter, ObjectSet& into) {
  progress_.Set(absl::StrCat("listing ", ResourceName(kind), " of ", cluster_name_));
  absl::StatusOr<Buffer> json = kubectl_.List(kind, namespace_name, filter);
  if (!json.ok()) return json.status();
  const DocumentOrigin origin{.name = Printable(absl::StrCat("kubectl get ", ResourceName(kind))),
                              .has_distinct_keys = true,
                              .is_fallback = true,
                              .latest_possible_time = LatestPossibleTime()};
  return InFile(origin.name, ForEachDocument(*std::move(json), budget_, [&](std::string text) {
                  return into.Add(std::move(text), origin);
                }));
}

std::optional<std::string> Lister::ListApiServices() const {
  const absl::StatusOr<Buffer> json = kubectl_.List({.group = "apiregistration.k8s.io",
                                                     .kind = "APIService",
                                                     .resource = "apiservices",
                                                     .namespaced = false},
                                                    "");
  return json.ok() ? std::optional(std::string(json->view())) : std::nullopt;
}

// Discovery omits a group that is down as it does one that is not installed. Only the first has an
// APIService.
bool Lister::MayBeDown(absl::string_view group) const {
  const auto in_group = [group](const ObjectKind& kind) { return kind.group == group; };
  return discovery_failed_ && std::ranges::none_of(served_, in_group) &&
         (!registered_ || absl::StrContains(*registered_, Quoted(group)));
}

}  // namespace kverdict::cli
