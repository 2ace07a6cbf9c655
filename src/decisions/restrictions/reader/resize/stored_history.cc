#include "decisions/restrictions/reader/resize/stored_history.h"

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "decisions/restrictions/reader/kinds.h"
#include "decisions/restrictions/reader/recommendation.h"
#include "values/json_writer.h"
#include "values/text.h"
#include "values/time.h"

namespace kverdict::kube::restrictions {
namespace {

// A JSON object in the making: the text of each member, by key.
using Members = std::map<absl::string_view, std::string>;

std::string Text(const Json& json) {
  std::string text;
  json.AppendTo(text);
  return text;
}

std::string StringText(absl::string_view value) {
  std::string text;
  AppendJsonString(text, value);
  return text;
}

std::string ObjectText(const Members& members) {
  JsonWriter json;
  json.BeginObject();
  for (const auto& [key, value] : members) json.Key(key).Raw(value);
  return std::move(json).Take();
}

std::string ListText(const std::vector<std::string>& items) {
  JsonWriter json;
  json.BeginArray();
  for (const std::string& item : items) json.Raw(item);
  return std::move(json).Take();
}

// With its fraction, or a limit on the time between changes could be passed by that much.
std::string TimestampText(const google::protobuf::Timestamp& time) {
  const absl::Time when = ToTime(time).value_or(absl::UnixEpoch());
  if (time.nanos() == 0) return StringText(TimeText(when));
  return absl::FormatTime("\"%Y-%m-%dT%H:%M:%E*SZ\"", when, absl::UTCTimeZone());
}

Members MembersOf(const Json& object) {
  Members members;
  for (const Json& member : object.children()) members[member.key()] = Text(member);
  return members;
}

std::string OriginalText(const Json& stored, const v1::ResourceValues& values) {
  Members original = MembersOf(stored);
  const auto add = [&](absl::string_view key, const std::string& cpu, const std::string& memory) {
    Members list = MembersOf(stored[key]);
    if (!cpu.empty()) list["cpu"] = StringText(cpu);
    if (!memory.empty()) list["memory"] = StringText(memory);
    if (!list.empty()) original[key] = ObjectText(list);
  };
  add("requests", values.cpu_request(), values.memory_request());
  add("limits", values.cpu_limit(), values.memory_limit());
  return ObjectText(original);
}

std::string ContainerText(const Json& stored, const v1::ResizeHistory::Container& history) {
  Members container = MembersOf(stored);
  container["name"] = StringText(history.name());
  if (history.has_original()) {
    container["original"] = OriginalText(stored["original"], history.original());
  }
  if (history.has_cpu_limit_remove_time()) {
    Members observed = MembersOf(stored["observed"]);
    observed["cpuLimitRemovedAt"] = TimestampText(history.cpu_limit_remove_time());
    container["observed"] = ObjectText(observed);
  }
  return ObjectText(container);
}

// The stored entries keep their order, and further ones follow.
std::string ContainersText(const Json& stored, const v1::ResizeHistory& history) {
  std::map<absl::string_view, const v1::ResizeHistory::Container*> unwritten;
  for (const auto& container : history.containers()) unwritten[container.name()] = &container;
  std::vector<std::string> items;
  items.reserve(stored.children().size() + unwritten.size());
  for (const Json& entry : stored.children()) {
    const auto own = unwritten.extract(entry["name"].text());
    items.push_back(own.empty() ? Text(entry) : ContainerText(entry, *own.mapped()));
  }
  for (const auto& [name, container] : unwritten) items.push_back(ContainerText({}, *container));
  return ListText(items);
}

std::string ChangesText(const v1::ResizeHistory& history) {
  std::vector<std::string> items;
  items.reserve(static_cast<size_t>(history.changes_size()));
  for (const v1::ResourceChange& change : history.changes()) {
    items.push_back(ObjectText({{"time", TimestampText(change.time())},
                                {"container", StringText(change.container())},
                                {"resource", StringText(SpellingOf(change.resource()))},
                                {"direction", StringText(SpellingOf(change.direction()))}}));
  }
  return ListText(items);
}

// Leaves room for a suffix within the 253 bytes of a name, and keeps long names apart.
std::string Shortened(absl::string_view name) {
  constexpr size_t kMaxBytes = 200;
  if (name.size() <= kMaxBytes) return std::string(name);
  uint64_t hash = 0;
  for (const char byte : name) hash = (hash * 131 + static_cast<unsigned char>(byte)) % 4294967291;
  size_t end = kMaxBytes;
  while (end > 0 && !absl::ascii_isalnum(static_cast<unsigned char>(name[end - 1]))) --end;
  return absl::StrCat(name.substr(0, end), absl::Hex(hash));
}

// As in `web.deployment`, which no other workload's name and kind can spell.
std::string UnusedName(const SubjectId& workload, const Index& index) {
  const std::string usual =
      absl::StrCat(Shortened(workload.name), ".", absl::AsciiStrToLower(workload.kind));
  std::string name = usual;
  for (int n = 2; index.Find(kRecommendation, workload.namespace_name, name) != nullptr; ++n) {
    name = absl::StrCat(usual, "-", n);
  }
  return name;
}

Members MetadataOf(const Subject& subject, const Index& index) {
  const Object* stored = subject.recommendation;
  Members metadata = {{"name", StringText(stored != nullptr ? std::string(stored->name)
                                                            : UnusedName(subject.id, index))},
                      {"namespace", StringText(NamespaceOrDefault(subject.id.namespace_name))}};
  if (stored == nullptr) return metadata;
  // With it, the API server refuses to overwrite what a recommender has written since.
  const absl::string_view version = stored->json["metadata"]["resourceVersion"].text();
  if (!version.empty()) metadata["resourceVersion"] = StringText(version);
  return metadata;
}

}  // namespace

std::string RecommendationWith(const v1::ResizeHistory& history, const Subject& subject,
                               const Index& index) {
  const Json stored =
      subject.recommendation != nullptr ? subject.recommendation->json["spec"] : Json();
  Members spec = MembersOf(stored);
  spec.try_emplace("targetRef", ObjectText({{"kind", StringText(subject.id.kind)},
                                            {"name", StringText(subject.id.name)}}));
  spec["containers"] = ContainersText(stored["containers"], history);
  Members observed = MembersOf(stored["observed"]);
  observed["changes"] = ChangesText(history);
  spec["observed"] = ObjectText(observed);
  return ObjectText({{"apiVersion", StringText("kverdict.dev/v1")},
                     {"kind", StringText(kRecommendation.name)},
                     {"metadata", ObjectText(MetadataOf(subject, index))},
                     {"spec", ObjectText(spec)}});
}

}  // namespace kverdict::kube::restrictions
