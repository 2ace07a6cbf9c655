#include "decisions/policy/reader/checks.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "decisions/policy/reader/stand_in.h"
#include "objects/health_check/settings.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::policy {
namespace {

using remediation::At;
using remediation::Layout;
using Operator = core::Requirement::Operator;

// As a sentence, with `path` for the stand-in's "spec". The subject already names the object.
std::string ProblemIn(const Reading& reading, const std::string& path) {
  absl::string_view message = absl::StripSuffix(
      reading.status().message(), absl::StrCat(" (in ", reading.object().Describe(), ")"));
  const bool in_spec = absl::ConsumePrefix(&message, "spec");
  const std::string moved = absl::StrCat(" ", path, ".");
  return absl::StrCat(in_spec ? path : "", absl::StrReplaceAll(message, {{" spec.", moved}}), ".");
}

// One check's settings, where its version keeps them.
class SettingsReader {
 public:
  SettingsReader(const Object& owner, const Json& spec, std::string path)
      : spec_(spec),
        path_(std::move(path)),
        dialect_(DialectOf(owner)),
        layout_(dialect_.has_clusters && IsV1beta2(owner) ? remediation::kV1beta2
                                                          : remediation::kV1beta1),
        stand_in_(owner, spec, path_),
        reading_(stand_in_.object()) {}

  SharedSettings Read() {
    Validate();
    if (!reading_.ok()) return Invalid(ProblemIn(reading_, path_));
    const auto& paths = layout_.policy;
    auto settings = std::make_shared<core::Settings>();
    settings->path = path_;
    settings->unknown = stand_in_.unknown();
    ReadBounds(*settings);
    if (!IsHidden(paths.node_startup_timeout)) {
      settings->startup_timeout = check_.policy.startup_timeout;
      settings->startup_path = PathOf(paths.node_startup_timeout);
    }
    ReadConditions(false, *settings);
    ReadConditions(true, *settings);
    const Json& metadata = stand_in_.object().json["metadata"];
    settings->built_in =
        check_.policy.strategy == v1::REMEDIATION_STRATEGY_BUILT_IN &&
        !IsHidden(layout_.template_reference) &&
        !(dialect_.repairs_by_annotation &&
          IsPlaceholder(metadata["annotations"]["machine.openshift.io/remediation-strategy"]));
    return settings;
  }

 private:
  const Json& Given(absl::string_view setting) const {
    return Walk(spec_, absl::StripPrefix(setting, "spec."));
  }
  bool IsHidden(absl::string_view setting) const {
    return IsPresent(Given(setting)) && !IsPresent(Walk(stand_in_.object().json, setting));
  }
  std::string PathOf(absl::string_view setting) const {
    return absl::StrCat(path_, absl::StripPrefix(setting, "spec"));
  }

  void Validate() {
    const Field root = reading_.root();
    remediation::RequireVersion(reading_, dialect_);
    ReadCommonSettings(reading_, dialect_, layout_, check_);
    if (dialect_.repairs_by_annotation) ReadStrategyAnnotation(root, check_);
    if (dialect_.has_clusters && reading_.object().kind == "MachineHealthCheck") {
      ReadClusterName(root["spec"], check_);
    }
    if (dialect_.admission.limits_timers) AdmitTimers(root, layout_);
    if (reading_.ok()) ValidateSchema(root);
  }

  // What the schema refuses, though a stored object like it could be decided.
  void ValidateSchema(const Field& root) const {
    const auto& paths = layout_.policy;
    const Field range = At(root, paths.unhealthy_range);
    if (check_.policy.range && !absl::StartsWith(range.String(), "[")) {
      range.Fail(absl::StrCat(Quoted(range.String()), " lacks its brackets; write \"[",
                              Echo(range.String()), "]\""));
    }
    const auto refuse_empty = [](const Field& list) {
      if (list.present() && list.json().children().empty()) {
        list.Fail("must not be an empty list; leave it out");
      }
    };
    refuse_empty(At(root, paths.machine_checks));
    if (&layout_ == &remediation::kV1beta2) refuse_empty(At(root, paths.node_checks));
    if (dialect_.admission.needs_a_node_check && check_.policy.node_checks.empty() &&
        !IsHidden(paths.node_checks)) {
      At(root, paths.node_checks).Fail("required; list at least one condition");
    }
    const IntOrPercent& limit = check_.policy.max_unhealthy;
    if (dialect_.admission.refuses_over_100_percent && limit.percent && limit.value > 100) {
      At(root, paths.max_unhealthy).Fail(absl::StrCat(limit.value, "% is too much; write 100%"));
    }
  }

  void ReadBounds(core::Settings& settings) const {
    const auto& paths = layout_.policy;
    const absl::string_view setting =
        check_.policy.range ? paths.unhealthy_range : paths.max_unhealthy;
    if (IsHidden(paths.unhealthy_range) || IsHidden(setting)) return;
    settings.bounds = static_cast<const kverdict::remediation::Bounds&>(check_.policy);
    settings.bound = absl::StrCat(PathOf(setting), " is ", Echo(check_.policy.bound_as_written),
                                  IsPresent(Given(setting)) ? "" : " by default");
  }

  void ReadConditions(bool of_machine, core::Settings& settings) const {
    const auto& paths = layout_.policy;
    const absl::string_view setting = of_machine ? paths.machine_checks : paths.node_checks;
    const v1::RemediationPolicy& policy = check_.request.policy();
    const auto& parsed = of_machine ? policy.machine_checks() : policy.node_checks();
    if (IsHidden(setting)) settings.all_conditions_known = false;
    for (int i = 0; i < parsed.size(); ++i) {
      const Json& item = Given(setting).children()[static_cast<size_t>(i)];
      core::Condition& condition = settings.conditions.emplace_back();
      condition.path = absl::StrCat(PathOf(setting), "[", i, "]");
      condition.of_machine = of_machine;
      condition.type = item["type"].text();
      condition.status = item["status"].text();
      condition.status_is_boolean = item["status"].type() == Json::Type::kBool;
      if (!IsPlaceholder(item[paths.check_timeout])) {
        condition.timeout = ToDuration(parsed[i].timeout());
      }
      if (IsPlaceholder(item["type"]) || IsPlaceholder(item["status"])) {
        settings.all_conditions_known = false;
      }
    }
  }

  const Json& spec_;
  std::string path_;
  const ::kverdict::remediation::Dialect& dialect_;
  const Layout& layout_;
  StandIn stand_in_;
  Reading reading_;
  remediation::HealthCheck check_;
};

Operator OperatorOf(absl::string_view name) {
  if (name == "In") return Operator::kIn;
  if (name == "NotIn") return Operator::kNotIn;
  if (name == "Exists") return Operator::kExists;
  return name == "DoesNotExist" ? Operator::kDoesNotExist : Operator::kUnknown;
}

// The selector must have been validated.
std::vector<core::Requirement> ReadSelector(const Json& selector) {
  if (HidesItsShape(selector)) return {core::Requirement{}};
  std::vector<core::Requirement> requirements;
  for (const Json& label : selector["matchLabels"].children()) {
    requirements.push_back({label.key(), Operator::kIn, {label.text()}, true});
  }
  for (const Json& expression : ItemsOf(selector["matchExpressions"])) {
    core::Requirement& requirement = requirements.emplace_back();
    requirement.key = expression["key"].text();
    requirement.op = OperatorOf(expression["operator"].text());
    for (const Json& value : ItemsOf(expression["values"])) {
      requirement.values.push_back(value.text());
    }
  }
  return requirements;
}

}  // namespace

void ReadHealthCheck(const Object& object, Draft& draft) {
  const Json& spec = object.json["spec"];
  const core::Scope scope = ScopeOf(object, spec["clusterName"].text());
  if (scope.dialect->has_clusters && draft.IsGenerated(object, scope)) return;
  core::Check& check = draft.manifests.checks.emplace_back();
  check.subject = draft.AddSubject(object, true);
  check.name = absl::StrCat(object.kind, "/", Echo(object.name));
  check.scope = scope;
  if (!IsPresent(spec["selector"]) && !IsPresent(spec["clusterName"])) {
    check.settings = Unreadable(
        "It has neither spec.selector nor spec.clusterName, so it is taken for a patch.");
    return;
  }
  check.settings = ReadDefinition(object, spec, "spec");
  if (!check.settings->stopped()) check.selector = ReadSelector(spec["selector"]);
}

SharedSettings ReadDefinition(const Object& owner, const Json& definition,
                              const std::string& path) {
  return SettingsReader(owner, definition, path).Read();
}

std::string VersionProblem(const Object& object) {
  Reading reading(object);
  remediation::RequireVersion(reading, DialectOf(reading.object()));
  return reading.ok() ? "" : ProblemIn(reading, "spec");
}

SharedSettings Invalid(std::string message) {
  auto settings = std::make_shared<core::Settings>();
  settings->invalid = std::move(message);
  return settings;
}

SharedSettings Unreadable(std::string message) {
  auto settings = std::make_shared<core::Settings>();
  settings->unreadable = std::move(message);
  return settings;
}

}  // namespace kverdict::kube::policy
