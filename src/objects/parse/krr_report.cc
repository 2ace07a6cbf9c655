#include "objects/parse/krr_report.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "objects/doubt/signs.h"
#include "objects/krr_scan.h"
#include "objects/parse/reducer.h"
#include "values/json_writer.h"
#include "values/quantity.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

using Place = simdjson::simdjson_result<simdjson::dom::element>;  // An error: nothing is there.

constexpr std::array<absl::string_view, 6> kResizableKinds = {
    "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Rollout"};

struct Resource {
  const char* key;
  Scale scale;
  const char* unit;
};
constexpr size_t kCpu = 0;
constexpr std::array<Resource, 2> kResources = {
    {{"cpu", Scale::kMilli, "cores"}, {"memory", Scale::kOne, "bytes"}}};

bool Exists(const Place& place) { return place.error() == simdjson::SUCCESS; }
bool IsUnset(const Place& place) { return !Exists(place) || place.is_null(); }

// A list or an object may hold anything, so it is not quoted.
std::string Shown(const Place& place) {
  if (IsUnset(place)) return "null";
  if (place.is_object()) return "an object";
  if (place.is_array()) return "a list";
  return place.is_string() ? Quoted(StringOrEmpty(place)) : simdjson::minify(place.value_unsafe());
}

// Namespace, kind and name.
using Workload = std::array<absl::string_view, 3>;

std::string Describe(const Workload& workload) {
  const auto& [namespace_name, kind, name] = workload;
  return absl::StrCat(kind.empty() ? "the workload" : Echo(kind), " ", Echo(namespace_name), "/",
                      Echo(name));
}

// One container's values, or the first fault in them.
class Scan {
 public:
  Scan(const Place& scan, std::string path)
      : path_(std::move(path)), container_(StringOrEmpty(scan["object"]["container"])) {
    if (container_.empty()) Fail(".object.container", "required; give the container's name");
    const Place recommended = scan["recommended"];
    if (!IsObjectOrUnset(recommended, ".recommended")) return;
    ReadSide(recommended["requests"], ".recommended.requests", requests_);
    ReadSide(recommended["limits"], ".recommended.limits", limits_);
    const Place cpu_limit = recommended["limits"]["cpu"];
    const Place value = cpu_limit.is_object() ? cpu_limit["value"] : cpu_limit;
    removes_cpu_limit_ = requests_[kCpu] > 0 && value.is_null();
    for (size_t i = 0; i < kResources.size(); ++i) {
      info_[i] = StringOrEmpty(recommended["info"][kResources[i].key]);
      if (limits_[i] == 0 || requests_[i] <= limits_[i]) continue;
      Fail(absl::StrCat(".recommended.requests.", kResources[i].key),
           absl::StrCat(QuantityText(requests_[i], kResources[i].scale),
                        " is above the recommended limit of ",
                        QuantityText(limits_[i], kResources[i].scale), "; lower it or raise that"));
    }
  }

  void Fail(absl::string_view key, std::string problem) {
    if (!problem_.empty()) return;
    absl::StrAppend(&path_, key);
    problem_ = std::move(problem);
  }

  absl::string_view container() const { return container_; }
  const std::array<absl::string_view, 2>& info() const { return info_; }
  bool says_nothing() const {
    return problem_.empty() && requests_ == Counts{} && limits_ == Counts{};
  }

  std::string ToJson(const Workload& workload, absl::string_view file) const {
    const auto& [namespace_name, kind, name] = workload;
    JsonWriter json;
    json.BeginObject().Key("apiVersion").String(absl::StrCat(kKrrScan.group, "/v1"));
    json.Key("kind").String(kKrrScan.name);
    json.Key("metadata").BeginObject().Key("namespace").String(namespace_name);
    json.Key("name").String(absl::StrCat(kind, "/", name, "/", container_)).End();
    json.Key("spec").BeginObject().Key("container").String(container_);
    json.Key("targetRef").BeginObject().Key("kind").String(kind).Key("name").String(name).End();
    if (problem_.empty()) {
      WriteSide(json.Key("requests"), requests_);
      WriteSide(json.Key("limits"), limits_);
      if (removes_cpu_limit_) json.Key("removeCpuLimit").Raw("true");
    } else {
      json.Key("fault").BeginObject().Key("file").String(file);
      json.Key("field").String(path_).Key("problem").String(problem_);
    }
    return std::move(json).Take();
  }

 private:
  using Counts = std::array<int64_t, kResources.size()>;  // 0 is no change.

  bool IsObjectOrUnset(const Place& place, absl::string_view key) {
    if (IsUnset(place) || place.is_object()) return true;
    Fail(key, absl::StrCat("must be an object, not ", Shown(place)));
    return false;
  }

  void ReadSide(const Place& side, absl::string_view key, Counts& counts) {
    if (!IsObjectOrUnset(side, key)) return;
    for (size_t i = 0; i < kResources.size(); ++i) {
      const Resource& resource = kResources[i];
      const Place entry = side[resource.key];
      const Place value = entry.is_object() ? entry["value"] : entry;
      if (IsUnset(value) || StringOrEmpty(value) == "?") continue;
      // KRR has rounded up already, and its 0.009000000000000001 means 9m.
      double number = -1;
      const bool is_amount = value.get(number) == simdjson::SUCCESS && number >= 0;
      const double count = std::round(number * (resource.scale == Scale::kMilli ? 1000 : 1));
      if (is_amount && count <= static_cast<double>(kMaxQuantity)) {
        counts[i] = static_cast<int64_t>(count);
        continue;
      }
      Fail(absl::StrCat(key, ".", resource.key, entry.is_object() ? ".value" : ""),
           absl::StrCat(Shown(value),
                        is_amount ? " is above 2^53 millicores or bytes" : " is not an amount",
                        "; write a number of ", resource.unit, " from 0 up, \"?\" or null"));
    }
  }

  static void WriteSide(JsonWriter& json, const Counts& counts) {
    json.BeginObject();
    for (size_t i = 0; i < kResources.size(); ++i) {
      if (counts[i] == 0) continue;
      json.Key(kResources[i].key).String(QuantityText(counts[i], kResources[i].scale));
    }
    json.End();
  }

  std::string path_;  // Of the scan, and then of its fault.
  std::string problem_;
  absl::string_view container_;
  Counts requests_ = {};
  Counts limits_ = {};
  bool removes_cpu_limit_ = false;
  std::array<absl::string_view, 2> info_;
};

// KRR ends each scan with `severity`, and writes more keys after `scans`. YAML that stops before
// either may have stopped inside a number. Only a scan as KRR writes it is held to that.
bool BreaksOffIn(const Place& last_scan, simdjson::dom::object report) {
  absl::string_view last_key;
  for (const auto member : report) last_key = ToAbsl(member.key);
  return last_key == "scans" && !Exists(last_scan["severity"]) &&
         Exists(last_scan["object"]["pods"]) && Exists(last_scan["object"]["allocations"]);
}

class ReportReader {
 public:
  ReportReader(simdjson::dom::object report, const DocumentOrigin& origin)
      : document_(report), scans_(report["scans"].get_array().value_unsafe()), origin_(origin) {}

  KrrReport Read() && {
    if (scans_.size() == 0) Skip("KRR's report, which has no scans");
    if (!IsOfOneCluster()) return std::move(report_);
    size_t index = 0;
    for (auto scan = scans_.begin(); scan != scans_.end();) {
      const Place place(*scan);
      ++scan;
      ReadScan(place, absl::StrCat("scans[", index++, "]"), scan == scans_.end());
    }
    for (const auto& [workload, containers] : by_workload_) NoteIfSilent(workload, containers);
    return std::move(report_);
  }

 private:
  using Containers = std::map<absl::string_view, Scan>;

  void Skip(absl::string_view what) {
    report_.skipped.push_back(
        absl::StrCat(origin_.name, origin_.name.empty() ? "Skipped " : ": skipped ", what, "."));
  }

  // Nothing tells which of several clusters the other objects are from.
  bool IsOfOneCluster() {
    std::set<std::string> clusters;
    for (const simdjson::dom::element scan : scans_) {
      if (scan["object"].is_object()) clusters.insert(Shown(scan["object"]["cluster"]));
    }
    if (clusters.size() < 2) return true;
    const std::vector<absl::string_view> names(clusters.begin(), clusters.end());
    Skip(absl::StrCat("the whole of KRR's report, which is of several clusters: ", NameSome(names),
                      ". Run KRR with one --context"));
    return false;
  }

  void ReadScan(const Place& place, const std::string& path, bool is_last) {
    const Place object = place["object"];
    const Workload workload = {NamespaceOrDefault(StringOrEmpty(object["namespace"])),
                               StringOrEmpty(object["kind"]), StringOrEmpty(object["name"])};
    const bool has_namespace = IsUnset(object["namespace"]) || object["namespace"].is_string();
    if (workload.back().empty() || !has_namespace) {
      const char* key = has_namespace ? "name" : "namespace";
      return Skip(absl::StrCat("a scan that names no workload: ", path, ".object.", key, " is ",
                               Shown(object[key])));
    }
    if (!absl::c_linear_search(kResizableKinds, workload[1])) {
      if (!of_other_kinds_.insert(workload).second) return;
      return Skip(absl::StrCat(Describe(workload), ", as the kind ", Shown(object["kind"]),
                               " cannot be resized"));
    }
    Scan scan(place, path);
    if (!origin_.has_distinct_keys) {
      if (const auto key = RepeatedKey(place.value_unsafe().get_object().value_unsafe(), true)) {
        scan.Fail("", absl::StrCat("gives the key ", Quoted(*key), " twice; give it once"));
      }
    }
    if (is_last && origin_.ends_yaml && BreaksOffIn(place, document_)) {
      scan.Fail(".severity", "missing, so the report seems cut off here; write it again");
    }
    report_.scans.push_back(scan.ToJson(workload, origin_.name));
    const absl::string_view container = scan.container();
    by_workload_[workload].insert_or_assign(container, std::move(scan));
  }

  void NoteIfSilent(const Workload& workload, const Containers& containers) {
    std::set<absl::string_view> reasons;
    for (const auto& [name, scan] : containers) {
      if (!scan.says_nothing()) return;
      reasons.insert(scan.info().begin(), scan.info().end());
    }
    reasons.erase("");
    const std::vector<absl::string_view> listed(reasons.begin(), reasons.end());
    Skip(absl::StrCat(Describe(workload), ", for which KRR recommends no value",
                      listed.empty() ? "" : absl::StrCat(": ", Quoted(NameSome(listed)))));
  }

  simdjson::dom::object document_;
  simdjson::dom::array scans_;
  const DocumentOrigin& origin_;
  std::map<Workload, Containers> by_workload_;
  std::set<Workload> of_other_kinds_;
  KrrReport report_;
};

}  // namespace

bool IsKrrReport(simdjson::dom::object document) { return document["scans"].is_array(); }

KrrReport ReadKrrReport(simdjson::dom::object report, const DocumentOrigin& origin) {
  return ReportReader(report, origin).Read();
}

}  // namespace kverdict::kube
