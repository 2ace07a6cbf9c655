#include <algorithm>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "decisions/restrictions/rules.h"
#include "gmock/gmock.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "gtest/gtest.h"
#include "kverdict/restrictions.h"
#include "restrictions/generator.h"
#include "restrictions/invariants.h"
#include "support/canonical_bytes.h"
#include "support/proto.h"

namespace kverdict::restrictions {
namespace {

using google::protobuf::Value;
using invariants::Request;
using invariants::Response;
using test::ToText;

constexpr int kRequests = 3000;

Response Explain(const Request& request) {
  Response response;
  const absl::Status status = ExplainRestrictions(request, response);
  EXPECT_TRUE(status.ok()) << status << "\n" << ToText(request);
  return response;
}

// Stops at the first failure, and prints a request that replays it.
template <typename Check>
void ForEachRequest(uint32_t seed, Check check) {
  RequestGenerator generator(seed);
  for (int i = 0; i < kRequests; ++i) {
    const Request request = generator.Next();
    const Response response = Explain(request);
    check(request, response);
    ASSERT_FALSE(testing::Test::HasFailure()) << ToText(request) << "gives\n" << ToText(response);
  }
}

// The template's `containers` or `initContainers`.
std::vector<v1::WorkloadContainer*> TemplateList(Request& request, absl::string_view name) {
  std::vector<v1::WorkloadContainer*> list;
  for (v1::WorkloadContainer& container : *request.mutable_containers()) {
    const bool init = container.role() >= v1::CONTAINER_ROLE_INIT;
    if (container.injected() && !container.placeholder()) continue;
    if (name == (init ? "initContainers" : "containers")) list.push_back(&container);
  }
  return list;
}

const Value& At(const Value& object, const std::string& key) {
  return object.struct_value().fields().at(key);
}

auto& Section(v1::WorkloadContainer& container, absl::string_view name) {
  auto& resources = *container.mutable_resources();
  return name == "limits" ? *resources.mutable_limits() : *resources.mutable_requests();
}

void MergeSection(const Value& entries, google::protobuf::Map<std::string, std::string>& section) {
  for (const auto& [key, value] : entries.struct_value().fields()) {
    if (value.has_null_value()) {
      EXPECT_EQ(section.erase(key), 1U);
    } else {
      section[key] = value.string_value();
    }
  }
}

void ApplyStrategicMerge(const Value& patch, Request& request) {
  const bool cron_job = request.kind() == v1::WORKLOAD_KIND_CRON_JOB;
  const Value& owner = cron_job ? At(At(patch, "spec"), "jobTemplate") : patch;
  const Value& pod = At(At(At(owner, "spec"), "template"), "spec");
  for (const auto& [list_name, edits] : pod.struct_value().fields()) {
    const auto list = TemplateList(request, list_name);
    for (const Value& edit : edits.list_value().values()) {
      const auto target = std::find_if(list.begin(), list.end(), [&edit](const auto* container) {
        return container->name() == At(edit, "name").string_value();
      });
      ASSERT_NE(target, list.end());
      for (const auto& [name, entries] : At(edit, "resources").struct_value().fields()) {
        MergeSection(entries, Section(**target, name));
      }
    }
  }
}

void ApplyJsonPatch(const Value& patch, Request& request) {
  for (const Value& operation : patch.list_value().values()) {
    // "", spec, template, spec, the list, the index, a key and perhaps a section.
    const std::vector<std::string> path = absl::StrSplit(At(operation, "path").string_value(), '/');
    v1::WorkloadContainer& container =
        *TemplateList(request, path.at(4)).at(std::stoul(path.at(5)));
    if (At(operation, "op").string_value() == "test") {
      ASSERT_EQ(container.name(), At(operation, "value").string_value());
    } else if (path.size() == 7) {
      container.mutable_resources()->Clear();
    } else {
      ASSERT_TRUE(container.has_resources());
      Section(container, path.at(7)).clear();
      MergeSection(At(operation, "value"), Section(container, path.at(7)));
    }
  }
}

const std::string& PatchToEffective(const Response& response) {
  return response.automated() ? response.patch() : response.proposed_patch();
}

// The request that follows once the patch has been applied.
Request Patched(Request request, const Response& response) {
  Value patch;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(PatchToEffective(response), &patch).ok());
  if (response.patch_type() == v1::PATCH_TYPE_JSON) {
    ApplyJsonPatch(patch, request);
  } else {
    ApplyStrategicMerge(patch, request);
  }
  for (const v1::ContainerSizing& sizing : response.containers()) {
    if (sizing.current().cpu_limit().empty() || !sizing.effective().cpu_limit().empty()) continue;
    for (v1::WorkloadContainer& container : *request.mutable_containers()) {
      if (container.name() == sizing.name()) {
        *container.mutable_cpu_limit_remove_time() = request.now();
      }
    }
  }
  return request;
}

TEST(RestrictionProperties, InvariantsHoldWhileEveryRuleFires) {
  std::set<std::string> fired;
  ForEachRequest(1, [&fired](const Request& request, const Response& response) {
    EXPECT_EQ(Violation(request, response), "");
    for (const v1::Restriction& entry : response.restrictions()) fired.insert(entry.rule());
  });
  std::set<std::string> catalogue;
  for (const Rule* rule : rules::restrictions::kAll) catalogue.emplace(rule->id);
  // These notes hold no value back. They need Pods or a VPA's status, which the cases supply.
  namespace rule = rules::restrictions;
  for (const Rule* note :
       {&rule::kVpaInitialOnly, &rule::kVpaTooFewReplicas, &rule::kVpaWithinBounds,
        &rule::kVpaEvictionRequirements, &rule::kVpaTargetCapped, &rule::kVpaNamedPolicy,
        &rule::kVpaConfigUnsupported, &rule::kVpaNoPodsMatched, &rule::kVpaLowConfidence,
        &rule::kVpaNoRecommendation, &rule::kInPlaceRefused, &rule::kInPlaceRestarts,
        &rule::kResizePending, &rule::kPodsDiffer}) {
    catalogue.erase(std::string(note->id));
  }
  EXPECT_THAT(fired, testing::ContainerEq(catalogue));
}

TEST(RestrictionProperties, InvariantsCatchAnUnrestrictedAnswer) {
  std::set<std::string> violations;
  ForEachRequest(2, [&violations](const Request& request, Response response) {
    for (v1::ContainerSizing& sizing : *response.mutable_containers()) {
      *sizing.mutable_effective() = sizing.recommended();
    }
    violations.insert(Violation(request, response));
  });
  for (const char* kind : {"no longer passes", "loses a field", "headroom", "fits a node",
                           "fits under it", "disabled direction", "without a patch"}) {
    EXPECT_THAT(violations, testing::Contains(testing::HasSubstr(kind)));
  }
}

TEST(RestrictionProperties, ThePatchSetsTheEffectiveValuesAndNothingElse) {
  ForEachRequest(3, [](const Request& request, const Response& response) {
    if (PatchToEffective(response).empty()) return;
    const Request patched = Patched(request, response);
    const Response next = Explain(patched);
    ASSERT_EQ(next.containers_size(), response.containers_size());
    for (int i = 0; i < next.containers_size(); ++i) {
      EXPECT_EQ(ToText(next.containers(i).current()), ToText(response.containers(i).effective()));
      EXPECT_EQ(patched.containers(i).resources().limits().count("example.com/gpu"),
                request.containers(i).resources().limits().count("example.com/gpu"));
    }
  });
}

TEST(RestrictionProperties, ASecondEvaluationChangesNothing) {
  ForEachRequest(4, [](const Request& request, const Response& response) {
    if (PatchToEffective(response).empty()) return;
    EXPECT_EQ(PatchToEffective(Explain(Patched(request, response))), "");
  });
}

TEST(RestrictionProperties, TheOrderOfObjectsIsIrrelevant) {
  std::mt19937 random(5);
  const auto shuffle = [&random](auto* list) {
    std::shuffle(list->pointer_begin(), list->pointer_end(), random);
  };
  ForEachRequest(5, [&shuffle](Request request, const Response& response) {
    shuffle(request.mutable_configs());
    shuffle(request.mutable_limit_ranges());
    shuffle(request.mutable_quotas());
    shuffle(request.mutable_nodes());
    shuffle(request.mutable_hpa_targets());
    shuffle(request.mutable_changes());
    EXPECT_EQ(test::CanonicalBytes(Explain(request)), test::CanonicalBytes(response));
  });
}

}  // namespace
}  // namespace kverdict::restrictions
