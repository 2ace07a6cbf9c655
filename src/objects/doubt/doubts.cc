#include "objects/doubt/doubts.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "values/json_writer.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

// The text is repeated in every answer that the doubt holds back, and must not forge a line there.
void MakeOneShortLine(std::string& text) {
  constexpr size_t kMaxBytes = 768;
  size_t size = std::min(text.size(), kMaxBytes);
  while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) >> 6) == 2) {
    --size;
  }
  text.resize(size);
  std::replace_if(text.begin(), text.end(), absl::ascii_iscntrl, ' ');
}

}  // namespace

void Doubts::Add(Doubt doubt) {
  MakeOneShortLine(doubt.reason);
  MakeOneShortLine(doubt.remedy);
  if (doubt.kind.empty()) doubt.group.clear();
  Keep({doubt.group, doubt.kind, doubt.namespace_name, ""}, doubt);
  if (doubt.name.empty()) return;
  Keep({doubt.group, doubt.kind, std::string(NamespaceOrDefault(doubt.namespace_name)), doubt.name},
       doubt);
}

void Doubts::Keep(Key key, const Doubt& doubt) {
  for (const std::string& part : key) bytes_ += 2 * part.size();
  bytes_ += sizeof(Key) + sizeof(Doubt) + doubt.reason.size() + doubt.remedy.size();
  const auto [entry, added] = by_key_.try_emplace(std::move(key), doubt);
  // The one that says most: of a whole kind rather than of one object.
  const auto rank = [](const Doubt& each) { return std::tie(each.name, each.reason, each.remedy); };
  if (!added && rank(doubt) < rank(entry->second)) entry->second = doubt;
}

const Doubt* Doubts::At(absl::string_view group, absl::string_view kind,
                        absl::string_view namespace_name, absl::string_view name) const {
  if (by_key_.empty()) return nullptr;
  const auto found = by_key_.find(
      {std::string(group), std::string(kind), std::string(namespace_name), std::string(name)});
  return found == by_key_.end() ? nullptr : &found->second;
}

const Doubt* Doubts::MayLack(const Kind& kind, absl::string_view namespace_name) const {
  const absl::string_view place = kind.namespaced ? NamespaceOrDefault(namespace_name) : "";
  for (const Doubt* doubt :
       {At(kind.group, kind.name, place, ""), At(kind.group, kind.name, "", ""),
        At("", "", place, ""), At("", "", "", "")}) {
    if (doubt != nullptr) return doubt;
  }
  return nullptr;
}

const Doubt* Doubts::About(const Object& object) const {
  const absl::string_view place =
      object.name.empty() ? object.namespace_name : NamespaceOrDefault(object.namespace_name);
  return At(object.group, object.kind, place, object.name);
}

std::vector<Doubt> Doubts::All() const {
  std::vector<Doubt> all;
  for (const auto& [key, doubt] : by_key_) {
    if (key.back() == doubt.name) all.push_back(doubt);
  }
  return all;
}

Doubt DoubtAbout(const Object& object, std::string reason, std::string remedy) {
  return {.group = std::string(object.group),
          .kind = std::string(object.kind),
          .namespace_name = std::string(object.namespace_name),
          .name = std::string(object.name),
          .reason = std::move(reason),
          .remedy = std::move(remedy)};
}

std::string ToDocument(const Doubt& doubt) {
  JsonWriter json;
  json.BeginObject().Key("apiVersion").String(kDoubtApiVersion).Key("kind").String(kDoubtKind);
  json.Key("spec").BeginObject().Key("group").String(doubt.group).Key("kind").String(doubt.kind);
  json.Key("namespace").String(doubt.namespace_name).Key("name").String(doubt.name);
  json.Key("reason").String(doubt.reason).Key("remedy").String(doubt.remedy);
  return std::move(json).Take();
}

std::string DoubtMessage(const Doubt& doubt, absl::string_view consequence) {
  return absl::StrCat("The evidence is in doubt: ", doubt.reason, ". ", consequence);
}

}  // namespace kverdict::kube
