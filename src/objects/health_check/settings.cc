#include "objects/health_check/settings.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "objects/string_fields.h"
#include "values/errors.h"
#include "values/int_or_percent.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::remediation {
namespace {

// The API server would drop such a key, and the limit with it.
void RefuseOtherLayout(Reading& reading, const Layout& layout) {
  const bool v1beta2 = &layout == &kV1beta2;
  const auto foreign = (v1beta2 ? kV1beta1 : kV1beta2).Settings();
  const auto own = layout.Settings();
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

void ReadChecks(const Field& list, const Layout& layout, core::CheckList& checks) {
  for (const Field& item : list.Items()) {
    v1::RemediationCheck& check = *checks.Add();
    check.set_type(std::string(item["type"].String()));
    check.set_status(std::string(item["status"].String()));
    if (const auto timeout = ReadTimeout(item[layout.policy.check_timeout], layout)) {
      SetDuration(*timeout, *check.mutable_timeout());
    }
  }
}

absl::string_view ReadMaxUnhealthy(const Field& field, const core::Dialect& dialect) {
  if (!field.present()) return "";
  const absl::string_view text = field.StringOrNumber();
  const std::optional<IntOrPercent> parsed = field.Check(ParseIntOrPercent(text));
  if (parsed && !parsed->percent && field.type() == Json::Type::kString &&
      !dialect.admission.takes_quoted_numbers) {
    field.Fail(absl::StrCat(Quoted(text), " is a string without %; write the number ",
                            parsed->value, " without quotes, or a percentage"));
  }
  return text;
}

void ReadPolicy(const Field& root, const core::Dialect& dialect, const Layout& layout,
                v1::RemediationPolicy& policy) {
  const core::PolicyPaths& paths = layout.policy;
  policy.set_max_unhealthy(std::string(ReadMaxUnhealthy(At(root, paths.max_unhealthy), dialect)));
  policy.set_unhealthy_range(std::string(At(root, paths.unhealthy_range).String()));
  if (const auto timeout = ReadTimeout(At(root, paths.node_startup_timeout), layout)) {
    SetDuration(*timeout, *policy.mutable_node_startup_timeout());
  }
  ReadChecks(At(root, paths.node_checks), layout, *policy.mutable_node_checks());
  ReadChecks(At(root, paths.machine_checks), layout, *policy.mutable_machine_checks());
}

// The kind of the objects that are made from the template. Nameless if there is no template.
Kind ReadExternalRequestKind(const Field& reference, const core::Dialect& dialect) {
  if (!reference.IsObject()) return {};
  if (reference.json().children().empty() && dialect.admission.ignores_empty_template) return {};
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

}  // namespace

void RequireVersion(Reading& reading, const core::Dialect& dialect) {
  RequireApiVersion(reading, "apiVersion", reading.object().api_version, dialect.api_versions);
}

void ReadCommonSettings(Reading& reading, const core::Dialect& dialect, const Layout& layout,
                        HealthCheck& check) {
  RefuseOtherLayout(reading, layout);
  const Field root = reading.root();
  check.object = &reading.object();
  v1::EvaluateRemediationRequest& request = check.request;
  request.set_dialect(dialect.id);
  check.selector = Selector::Read(root["spec"]["selector"]);
  check.external_request_kind =
      ReadExternalRequestKind(At(root, layout.template_reference), dialect);
  ReadPolicy(root, dialect, layout, *request.mutable_policy());
  request.mutable_policy()->set_strategy(check.external_request_kind.name.empty()
                                             ? v1::REMEDIATION_STRATEGY_BUILT_IN
                                             : v1::REMEDIATION_STRATEGY_EXTERNAL_REQUEST);

  absl::StatusOr<core::Policy> policy =
      core::ParsePolicy(request.policy(), request.dialect(), layout.policy);
  if (policy.ok()) {
    check.policy = *std::move(policy);
  } else {
    reading.Fail(FieldOf(policy.status()), ProblemOf(policy.status()));
  }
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

void AdmitTimers(const Field& root, const Layout& layout) {
  constexpr std::array<absl::string_view, 3> kStatuses = {"True", "False", "Unknown"};
  constexpr std::array<absl::string_view, 5> kDerivedTypes = {
      "Ready", "Available", "HealthCheckSucceeded", "OwnerRemediated", "ExternallyRemediated"};
  const core::PolicyPaths& paths = layout.policy;

  const Field startup = At(root, paths.node_startup_timeout);
  const absl::Duration timeout = ReadTimeout(startup, layout).value_or(absl::ZeroDuration());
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

void ReadStrategyAnnotation(const Field& root, HealthCheck& check) {
  const Field annotations = root["metadata"]["annotations"];
  if (check.policy.strategy == v1::REMEDIATION_STRATEGY_BUILT_IN &&
      annotations["machine.openshift.io/remediation-strategy"].String() == "external-baremetal") {
    check.policy.strategy = v1::REMEDIATION_STRATEGY_EXTERNAL_ANNOTATION;
    check.request.mutable_policy()->set_strategy(check.policy.strategy);
  }
}

}  // namespace kverdict::kube::remediation
