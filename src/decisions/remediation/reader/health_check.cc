#include "decisions/remediation/reader/health_check.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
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

absl::string_view ReadMaxUnhealthy(const Field& field, const DialectReader& dialect) {
  if (!field.present()) return "";
  const absl::string_view text = field.StringOrNumber();
  const std::optional<IntOrPercent> parsed = field.Check(ParseIntOrPercent(text));
  if (parsed && !parsed->percent && field.type() == Json::Type::kString &&
      !dialect.traits().takes_quoted_numbers) {
    field.Fail(absl::StrCat(Quoted(text), " is a string without %; write the number ",
                            parsed->value, " without quotes, or a percentage"));
  }
  return text;
}

void ReadPolicy(const Field& root, const DialectReader& dialect, const Layout& layout,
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
Kind ReadExternalRequestKind(const Field& reference, const DialectReader& dialect) {
  if (!reference.IsObject()) return {};
  if (reference.json().children().empty() && dialect.traits().ignores_empty_template) return {};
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

absl::StatusOr<HealthCheck> ReadHealthCheck(const Object& object) {
  Reading reading(object);
  const DialectReader& dialect = DialectOf(object.group);
  dialect.RequireVersion(reading);
  const Layout& layout = dialect.LayoutOf(object);
  RefuseOtherLayout(reading, layout);
  const Field root = reading.root();

  HealthCheck check;
  check.object = &object;
  v1::EvaluateRemediationRequest& request = check.request;
  request.set_dialect(dialect.traits().rules.id);
  request.set_generation(root["metadata"]["generation"].Int64().value_or(0));
  request.set_paused(root["metadata"]["annotations"].Has(kPausedAnnotation));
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
  dialect.ReadSettings(reading, check);
  if (!reading.ok()) return reading.status();
  return check;
}

}  // namespace kverdict::kube::remediation
