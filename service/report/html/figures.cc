#include "report/html/figures.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "report/documents/wording.h"
#include "values/health_check/dialect.h"
#include "values/quantity.h"
#include "values/sizing/totals.h"

namespace kverdict::report::html {
namespace {

// Up to here each machine is a block of its own.
constexpr int kMachinesDrawn = 60;

std::string Percent(int64_t part, int64_t whole) {
  const double share = whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
  return absl::StrFormat("%.2f%%", 100 * std::clamp(share, 0.0, 1.0));
}

void AddGate(const v1::EvaluateRemediationResponse& answer, Element subject) {
  const v1::RemediationCounts& counts = answer.counts();
  const int total = counts.total();
  if (total <= 0) return;
  const Element gate = subject.Add("gate");
  gate.Set("limit", absl::StrCat(answer.limit())).Set("at", Percent(answer.limit(), total));
  const std::array<std::pair<const char*, int>, 3> parts = {
      {{"unhealthy", counts.unhealthy()},
       {"pending", counts.pending()},
       {"healthy", total - counts.unhealthy() - counts.pending()}}};
  int before = 0;
  for (const auto& [health, count] : parts) {
    if (count <= 0) continue;
    gate.Add("part", absl::StrCat(count, " ", health))
        .Set("class", health)
        .Set("x", Percent(before, total))
        .Set("width", Percent(count, total));
    before += count;
  }
  for (int i = 1; total <= kMachinesDrawn && i < total; ++i) gate.Add("gap", Percent(i, total));
}

struct DeletionStep {
  v1::WaitingFor waiting_for;
  const char* name;
  bool remediation::MachineBehaviours::* only_with = nullptr;
};

constexpr std::array<DeletionStep, 8> kDeletion = {{
    {v1::WAITING_FOR_PRE_DRAIN_HOOK, "Pre-drain hooks"},
    {v1::WAITING_FOR_DRAIN, "Drain"},
    {v1::WAITING_FOR_VOLUME_DETACH, "Detach volumes",
     &remediation::MachineBehaviours::waits_for_volumes},
    {v1::WAITING_FOR_PRE_TERMINATE_HOOK, "Pre-terminate hooks"},
    {v1::WAITING_FOR_INSTANCE_REMOVAL, "Remove instance"},
    {v1::WAITING_FOR_BOOTSTRAP_REMOVAL, "Remove bootstrap",
     &remediation::MachineBehaviours::has_provider_objects},
    {v1::WAITING_FOR_NODE_REMOVAL, "Remove Node"},
    {v1::WAITING_FOR_FINALIZERS, "Finalizers"},
}};

// Only the present step is marked: an answer does not say which of the others were gone through.
void AddLifecycle(const Row& row, Element subject) {
  const v1::DeriveMachinePhaseResponse& answer = row.result->machine_phase();
  if (row.result->subject().kind() != "Machine" || answer.phase_name().empty()) return;
  if (answer.phase() == v1::MACHINE_PHASE_RUNNING && IsUnremarkable(row)) return;
  const auto& behaviours =
      remediation::DialectOfGroup(row.result->subject().api_version()).machines;
  const Element lifecycle = subject.Add("lifecycle");
  const bool deleting =
      answer.phase() == v1::MACHINE_PHASE_DELETING &&
      std::ranges::count(kDeletion, answer.waiting_for(), &DeletionStep::waiting_for) > 0;
  if (deleting) {
    for (const DeletionStep& step : kDeletion) {
      const bool current = step.waiting_for == answer.waiting_for();
      if (step.only_with != nullptr && !(behaviours.*step.only_with) && !current) continue;
      lifecycle.Add("step", step.name).Set("current", current ? "step" : "");
    }
    return;
  }
  bool placed = false;
  for (const absl::string_view phase : {"Pending", "Provisioning", "Provisioned", "Running"}) {
    const bool current = phase == answer.phase_name();
    if (!behaviours.starts_pending && phase == "Pending" && !current) continue;
    lifecycle.Add("step", phase).Set("current", current ? "step" : "");
    placed = placed || current;
  }
  if (!placed) lifecycle.Add("step", answer.phase_name()).Set("current", "step").Set("aside", "1");
}

struct SizedField {
  const char* name;
  const std::string& (v1::ResourceValues::*value)() const;
  Scale scale;
};

constexpr std::array<SizedField, 4> kSizedFields = {{
    {"cpu request", &v1::ResourceValues::cpu_request, Scale::kMilli},
    {"cpu limit", &v1::ResourceValues::cpu_limit, Scale::kMilli},
    {"memory request", &v1::ResourceValues::memory_request, Scale::kOne},
    {"memory limit", &v1::ResourceValues::memory_limit, Scale::kOne},
}};

void AddBars(const v1::ContainerSizing& container, const SizedField& field, Element subject) {
  constexpr std::array kNames = {"current", "recommended", "effective"};
  const std::array<absl::string_view, 3> texts = {(container.current().*field.value)(),
                                                  (container.recommended().*field.value)(),
                                                  (container.effective().*field.value)()};
  if (texts[0] == texts[1] && texts[0] == texts[2]) return;
  std::array<int64_t, 3> amounts = {};
  for (size_t i = 0; i < texts.size(); ++i) {
    amounts[i] = ParseQuantity(texts[i], field.scale).value_or(0);
  }
  const Element bars =
      subject.Add("bars").Set("title", absl::StrCat(container.name(), ": ", field.name));
  for (size_t i = 0; i < texts.size(); ++i) {
    const bool rounded = field.scale == Scale::kOne && amounts[i] > 0;
    const std::string text =
        rounded ? ReadableQuantity(amounts[i], field.scale) : std::string(texts[i]);
    bars.Add("bar", text.empty() ? "not set" : text)
        .Set("class", kNames[i])
        .Set("width", Percent(amounts[i], std::ranges::max(amounts)));
  }
}

}  // namespace

void AddFigures(const Row& row, Element subject) {
  if (row.result->has_remediation()) AddGate(row.result->remediation(), subject);
  if (row.result->has_machine_phase()) AddLifecycle(row, subject);
  for (const v1::ContainerSizing& container : row.result->restrictions().containers()) {
    for (const SizedField& field : kSizedFields) AddBars(container, field, subject);
  }
}

}  // namespace kverdict::report::html
