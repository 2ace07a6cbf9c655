#include "decisions/remediation/reader/health_check.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "decisions/remediation/core/policy.h"
#include "decisions/remediation/reader/api.h"
#include "objects/field.h"
#include "values/errors.h"
#include "values/int_or_percent.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::remediation {
namespace {

namespace core = ::kverdict::remediation;

// Where a version keeps its settings.
struct Layout {
  core::PolicyPaths policy;
  absl::string_view template_reference;

  std::array<absl::string_view, 6> Settings() const {
    return {policy.max_unhealthy, policy.unhealthy_range, policy.node_startup_timeout,
            policy.node_checks,   policy.machine_checks,  template_reference};
  }
};

constexpr Layout kV1beta2 = {
    .policy = {.max_unhealthy = "spec.remediation.triggerIf.unhealthyLessThanOrEqualTo",
               .unhealthy_range = "spec.remediation.triggerIf.unhealthyInRange",
               .node_startup_timeout = "spec.checks.nodeStartupTimeoutSeconds",
               .node_checks = "spec.checks.unhealthyNodeConditions",
               .machine_checks = "spec.checks.unhealthyMachineConditions",
               .check_timeout = "timeoutSeconds"},
    .template_reference = "spec.remediation.templateRef",
};

// OpenShift's too.
constexpr Layout kV1beta1 = {
    .policy = {.max_unhealthy = "spec.maxUnhealthy",
               .unhealthy_range = "spec.unhealthyRange",
               .node_startup_timeout = "spec.nodeStartupTimeout",
               .node_checks = "spec.unhealthyConditions",
               .machine_checks = "spec.unhealthyMachineConditions",
               .check_timeout = "timeout"},
    .template_reference = "spec.remediationTemplate",
};

const Layout& LayoutOf(Api api) { return api == Api::kClusterApiV1beta2 ? kV1beta2 : kV1beta1; }

Field At(Field field, absl::string_view path) {
  for (const absl::string_view key : absl::StrSplit(path, '.')) field = field[key];
  return field;
}

// The API server would drop such a key, and the limit with it.
void RefuseOtherLayout(Reading& reading, Api api) {
  const bool v1beta2 = api == Api::kClusterApiV1beta2;
  const auto foreign = (v1beta2 ? kV1beta1 : kV1beta2).Settings();
  const auto own = LayoutOf(api).Settings();
  std::vector<std::string> moves;
  absl::string_view first;
  for (size_t i = 0; i < foreign.size(); ++i) {
    if (!At(reading.root(), foreign[i]).present()) continue;
    moves.push_back(absl::StrCat(moves.empty() ? "it" : foreign[i], " to ", own[i]));
    if (first.empty()) first = foreign[i];
  }
  const absl::string_view api_version = Echo(reading.object().api_version);
  if (!moves.empty()) {
    reading.Fail(
        first, absl::StrCat(api_version, " has no such field; move ", absl::StrJoin(moves, ", ")));
  }
  for (const absl::string_view path : {"spec.checks", "spec.remediation"}) {
    if (v1beta2 || !At(reading.root(), path).present()) continue;
    reading.Fail(path, absl::StrCat(api_version, " has no such field; remove it"));
  }
}

std::optional<absl::Duration> ReadTimeout(const Field& field, Api api) {
  if (!field.present()) return std::nullopt;
  if (api != Api::kClusterApiV1beta2) return field.Check(ParseGoDuration(field.String()));
  return absl::Seconds(field.Int64().value_or(0));
}

void ReadChecks(const Field& list, Api api, core::CheckList& checks) {
  for (const Field& item : list.Items()) {
    v1::RemediationCheck& check = *checks.Add();
    check.set_type(std::string(item["type"].String()));
    check.set_status(std::string(item["status"].String()));
    if (const auto timeout = ReadTimeout(item[LayoutOf(api).policy.check_timeout], api)) {
      SetDuration(*timeout, *check.mutable_timeout());
    }
  }
}

absl::string_view ReadMaxUnhealthy(const Field& field, Api api) {
  if (!field.present()) return "";
  const absl::string_view text = field.StringOrNumber();
  const std::optional<IntOrPercent> parsed = field.Check(ParseIntOrPercent(text));
  if (parsed && !parsed->percent && field.type() == Json::Type::kString && api != Api::kOpenShift) {
    field.Fail(absl::StrCat(Quoted(text), " is a string without %; write the number ",
                            parsed->value, " without quotes, or a percentage"));
  }
  return text;
}

void ReadPolicy(const Field& root, Api api, v1::RemediationPolicy& policy) {
  const core::PolicyPaths& paths = LayoutOf(api).policy;
  policy.set_max_unhealthy(std::string(ReadMaxUnhealthy(At(root, paths.max_unhealthy), api)));
  policy.set_unhealthy_range(std::string(At(root, paths.unhealthy_range).String()));
  if (const auto timeout = ReadTimeout(At(root, paths.node_startup_timeout), api)) {
    SetDuration(*timeout, *policy.mutable_node_startup_timeout());
  }
  ReadChecks(At(root, paths.node_checks), api, *policy.mutable_node_checks());
  ReadChecks(At(root, paths.machine_checks), api, *policy.mutable_machine_checks());
}

// The kind of the objects that are made from the template. Nameless if there is no template.
Kind ReadExternalRequestKind(const Field& reference, Api api) {
  if (!reference.IsObject()) return {};
  if (reference.json().children().empty() && api != Api::kOpenShift) return {};
  for (const absl::string_view key : {"apiVersion", "kind", "name"}) {
    if (reference[key].String().empty()) {
      reference[key].Fail("required; give the template's apiVersion, kind and name");
    }
  }
  const absl::string_view api_version = reference["apiVersion"].String();
  const size_t slash = api_version.find('/');
  const absl::string_view kind = absl::StripSuffix(reference["kind"].String(), "Template");
  if (kind.empty()) reference["kind"].Fail("names no kind; write one such as RebootTemplate");
  return {.group = api_version.substr(0, slash == absl::string_view::npos ? 0 : slash),
          .name = kind};
}

v1::RemediationStrategy ReadStrategy(const Field& annotations, const HealthCheck& check) {
  if (!check.external_request_kind.name.empty()) return v1::REMEDIATION_STRATEGY_EXTERNAL_REQUEST;
  if (check.openshift() &&
      annotations["machine.openshift.io/remediation-strategy"].String() == "external-baremetal") {
    return v1::REMEDIATION_STRATEGY_EXTERNAL_ANNOTATION;
  }
  return v1::REMEDIATION_STRATEGY_BUILT_IN;
}

void ReadClusterName(const Field& spec, HealthCheck& check) {
  check.cluster_name = spec["clusterName"].String();
  if (check.cluster_name.empty()) spec["clusterName"].Fail("required; name the Cluster");
  if (check.selector.empty()) {
    spec["selector"].Fail("must not be empty; give matchLabels or matchExpressions");
  }
  const Field labels = spec["selector"]["matchLabels"];
  if (labels.Has(kClusterNameKey) && labels[kClusterNameKey].String() != check.cluster_name) {
    labels[kClusterNameKey].Fail(absl::StrCat(Quoted(labels[kClusterNameKey].String()),
                                              " is another cluster than spec.clusterName; write ",
                                              Quoted(check.cluster_name), " or remove the label"));
  }
  check.selector.Require(kClusterNameKey, check.cluster_name);
}

// What Cluster API's admission refuses although it has a meaning.
void AdmitTimers(const Field& root, Api api) {
  constexpr std::array<absl::string_view, 3> kStatuses = {"True", "False", "Unknown"};
  constexpr std::array<absl::string_view, 5> kDerivedTypes = {
      "Ready", "Available", "HealthCheckSucceeded", "OwnerRemediated", "ExternallyRemediated"};
  const core::PolicyPaths& paths = LayoutOf(api).policy;

  const Field startup = At(root, paths.node_startup_timeout);
  const absl::Duration timeout = ReadTimeout(startup, api).value_or(absl::ZeroDuration());
  if (timeout > absl::ZeroDuration() && timeout < absl::Seconds(30)) {
    startup.Fail(absl::StrCat(DurationText(timeout),
                              " is too short; give at least 30 seconds, or 0 to turn it off"));
  }
  for (const Field& check : At(root, paths.machine_checks).Items()) {
    if (const absl::string_view type = check["type"].String();
        absl::c_linear_search(kDerivedTypes, type)) {
      check["type"].Fail(absl::StrCat(
          Quoted(type), " depends on health checking itself; watch another condition"));
    }
    if (const absl::string_view status = check["status"].String();
        !absl::c_linear_search(kStatuses, status)) {
      check["status"].Fail(absl::StrCat(
          Quoted(status), " is not a status; write \"True\", \"False\" or \"Unknown\""));
    }
  }
}

}  // namespace

absl::StatusOr<HealthCheck> ReadHealthCheck(const Object& object) {
  Reading reading(object);
  const Api api = ReadApi(reading);
  RefuseOtherLayout(reading, api);
  const Field root = reading.root();
  const Field annotations = root["metadata"]["annotations"];

  HealthCheck check;
  check.object = &object;
  v1::EvaluateRemediationRequest& request = check.request;
  request.set_dialect(api == Api::kOpenShift ? v1::REMEDIATION_DIALECT_OPENSHIFT
                                             : v1::REMEDIATION_DIALECT_CLUSTER_API);
  request.set_generation(root["metadata"]["generation"].Int64().value_or(0));
  request.set_paused(annotations.Has(kPausedAnnotation));
  check.selector = Selector::Read(root["spec"]["selector"]);
  check.external_request_kind =
      ReadExternalRequestKind(At(root, LayoutOf(api).template_reference), api);
  ReadPolicy(root, api, *request.mutable_policy());
  request.mutable_policy()->set_strategy(ReadStrategy(annotations, check));

  const absl::Status parsed =
      core::ParsePolicy(request.policy(), request.dialect(), LayoutOf(api).policy).status();
  if (!parsed.ok()) reading.Fail(FieldOf(parsed), ProblemOf(parsed));
  if (!check.openshift()) {
    ReadClusterName(root["spec"], check);
    AdmitTimers(root, api);
  }
  if (!reading.ok()) return reading.status();
  return check;
}

}  // namespace kverdict::kube::remediation
