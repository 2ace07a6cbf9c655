#include "objects/parse/parser.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "objects/doubt/doubts.h"
#include "objects/doubt/signs.h"
#include "objects/parse/json_scanner.h"
#include "objects/parse/krr_report.h"
#include "objects/parse/newest_time.h"
#include "objects/parse/parse_tree.h"
#include "objects/parse/reducer.h"
#include "objects/read_kinds.h"
#include "objects/rules.h"
#include "simdjson.h"
#include "values/errors.h"
#include "values/source_text.h"
#include "values/text.h"

namespace kverdict::kube {
namespace {

static_assert(ObjectSet::kPadding >= simdjson::SIMDJSON_PADDING);
static_assert(ObjectSet::kMaxDepth == kMaxNesting);

constexpr size_t kMaxDepth = ObjectSet::kMaxDepth;

// Longer than Kubernetes allows. Each item of a list gets a copy, so it must be short.
constexpr size_t kMaxTypeBytes = 512;

struct TypeMeta {
  absl::string_view api_version;
  absl::string_view kind;

  absl::string_view group() const {
    const size_t slash = api_version.find('/');
    return slash == absl::string_view::npos ? "" : api_version.substr(0, slash);
  }
};

absl::Status ToStatus(simdjson::error_code error) {
  switch (error) {
    case simdjson::SUCCESS:
      return absl::OkStatus();
    case simdjson::DEPTH_ERROR:
      return absl::InvalidArgumentError(
          absl::StrCat("nested deeper than the limit of ", kMaxDepth, " levels"));
    case simdjson::MEMALLOC:
    case simdjson::CAPACITY:
      return absl::ResourceExhaustedError("too large to parse; split it into several documents");
    default:
      return absl::InvalidArgumentError(
          absl::StrCat("not valid JSON: ", simdjson::error_message(error)));
  }
}

// The type that `object` states, or else the one that its list or its file gives it. A kind of its
// own does not take the version that was meant for another.
TypeMeta TypeOf(simdjson::dom::object object, const TypeMeta& inherited) {
  TypeMeta type{StringOrEmpty(object["apiVersion"]), StringOrEmpty(object["kind"])};
  if (type.kind.empty()) type.kind = inherited.kind;
  if (type.api_version.empty() && type.kind == inherited.kind) {
    type.api_version = inherited.api_version;
  }
  return type.api_version.size() + type.kind.size() > kMaxTypeBytes ? TypeMeta{} : type;
}

// If `object` is a list, the type that it gives its items.
std::optional<TypeMeta> ItemType(simdjson::dom::object object, const TypeMeta& inherited) {
  TypeMeta type{StringOrEmpty(object["apiVersion"]), StringOrEmpty(object["kind"])};
  if (!type.kind.empty() && !absl::ConsumeSuffix(&type.kind, "List")) return std::nullopt;
  simdjson::dom::element items;
  if (object["items"].get(items) != simdjson::SUCCESS) return std::nullopt;
  if (!items.is_array() && !items.is_null()) return std::nullopt;
  return type.kind.empty() ? inherited : type;
}

class DocumentParser {
 public:
  DocumentParser(const DocumentOrigin& origin, const ReadKinds& kinds, Arena& arena)
      : origin_(origin),
        kinds_(kinds),
        origin_type_{origin.api_version, origin.kind},
        source_(arena.Copy(origin.name)),
        item_lines_(origin.item_lines),
        has_distinct_keys_(origin.has_distinct_keys),
        reducer_(arena),
        newest_(origin.latest_possible_time) {}

  // `json` has simdjson's padding.
  absl::Status Parse(const std::string& json) {
    simdjson::dom::parser parser;
    simdjson::dom::element root;
    KVERDICT_RETURN_IF_ERROR(SetMaxDepth(parser, kMaxDepth));
    if (const std::optional<LongList> list = SplitLongList(json)) {
      has_distinct_keys_ = has_distinct_keys_ || list->has_distinct_keys;
      const std::string envelope = Padded(list->value.before_runs(), "", list->value.after_runs());
      KVERDICT_RETURN_IF_ERROR(ToStatus(ParseTree(parser, envelope, root)));
      simdjson::dom::object object;
      if (root.get(object) != simdjson::SUCCESS) return ParseRuns(list->value.runs, origin_type_);
      if (const auto type = ItemType(object, origin_type_)) {
        KVERDICT_RETURN_IF_ERROR(ParseRuns(list->value.runs, *type));
        NoteList(object, *type, 0);
        return absl::OkStatus();
      }
    }
    KVERDICT_RETURN_IF_ERROR(ToStatus(ParseTree(parser, json, root)));
    line_ = origin_.line;
    Visit(root, origin_type_);
    if (simdjson::dom::object object; origin_.ends_yaml && root.get(object) == simdjson::SUCCESS) {
      NoteCutOffObject(object);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<ParsedDocument> Finish() && {
    if (reducer_.overflowed()) return absl::InvalidArgumentError("a value is above 256 MiB");
    document_.newest_observation = newest_.time();
    document_.impossible_observation = newest_.impossible_time();
    document_.may_hold_placeholder = reducer_.copied_brace();
    return std::move(document_);
  }

 private:
  static absl::Status SetMaxDepth(simdjson::dom::parser& parser, size_t depth) {
    return ToStatus(parser.allocate(simdjson::dom::MINIMAL_DOCUMENT_CAPACITY, depth + 1));
  }

  // A tree of a whole long list would outweigh its text.
  absl::Status ParseRuns(const std::vector<JsonRun>& runs, const TypeMeta& type) {
    simdjson::dom::parser parser;
    KVERDICT_RETURN_IF_ERROR(SetMaxDepth(parser, kMaxDepth));
    for (const JsonRun& run : runs) {
      const std::string array = Padded("[", run.text, "]");
      simdjson::dom::element items;
      KVERDICT_RETURN_IF_ERROR(ToStatus(ParseTree(parser, array, items)));
      Visit(items, type);
    }
    return absl::OkStatus();
  }

  // The origin has no lines for the items of a list within a list.
  void VisitItems(simdjson::dom::array items, const TypeMeta& inherited) {
    const bool nested = std::exchange(in_list_, true);
    for (const simdjson::dom::element item : items) {
      line_ = 0;
      if (!nested && !item_lines_.empty() && item.is_object()) {
        line_ = item_lines_.front();
        item_lines_.remove_prefix(1);
      }
      Visit(item, inherited);
    }
    in_list_ = nested;
  }

  void Visit(simdjson::dom::element element, const TypeMeta& inherited) {
    simdjson::dom::array array;
    simdjson::dom::object object;
    if (element.get(array) == simdjson::SUCCESS) {
      VisitItems(array, inherited);
    } else if (element.get(object) != simdjson::SUCCESS) {
      if (!element.is_null()) ++document_.unrelated_values;
    } else if (const std::optional<TypeMeta> item_type = ItemType(object, inherited)) {
      const size_t first = document_.objects.size();
      Visit(object["items"].value_unsafe(), *item_type);
      NoteList(object, *item_type, first);
    } else if (IsCutOffList(object) && object.size() == 1) {
      NoteCutOffList(document_.objects.size());
    } else if (TypeOf(object, inherited).kind.empty() && IsKrrReport(object)) {
      VisitKrrReport(object);
    } else {
      const size_t first = document_.objects.size();
      VisitObject(object, TypeOf(object, inherited));
      NoteRepeatedKey(object, true, first);
    }
  }

  void VisitKrrReport(simdjson::dom::object object) {
    KrrReport report = ReadKrrReport(object, origin_);
    line_ = 0;  // That of the report is not that of a scan.
    simdjson::dom::parser parser;
    for (const std::string& json : report.scans) {
      simdjson::dom::object scan;
      if (parser.parse(json).get(scan) == simdjson::SUCCESS) {
        VisitObject(scan, TypeOf(scan, {}));
      } else {
        ++document_.kindless_objects;  // The origin's name is not UTF-8.
      }
    }
    std::ranges::move(report.skipped, std::back_inserter(document_.krr_skipped));
    NoteRepeatedKey(object, false, document_.objects.size());
  }

  absl::string_view Where() const { return source_.empty() ? "a document" : source_; }

  // A doubt about anything, or about `object`.
  void NoteDoubt(const Rule& rule, std::string reason, const Object* object) {
    std::string remedy(rule.remedy);
    document_.doubts.push_back(
        object != nullptr ? DoubtAbout(*object, std::move(reason), std::move(remedy))
                          : Doubt{.reason = std::move(reason), .remedy = std::move(remedy)});
  }

  // The last object that was kept, if it is at `first` or later.
  const Object* KeptSince(size_t first) const {
    return first < document_.objects.size() ? &document_.objects.back() : nullptr;
  }

  void NoteRepeatedKey(simdjson::dom::object object, bool nested, size_t first) {
    if (has_distinct_keys_) return;
    // At the top, a repeated key is the mark of two objects run together, one of which is lost.
    const std::optional<absl::string_view> at_top = RepeatedKey(object, false);
    const auto key = at_top || !nested ? at_top : RepeatedKey(object, true);
    if (!key) return;
    const Object* kept = KeptSince(first);
    const std::string reason =
        absl::StrCat(Where(), " gives the key ", Quoted(*key), " twice",
                     kept != nullptr ? absl::StrCat(" in ", kept->Describe()) : "");
    document_.warnings.push_back({&rules::input::kRepeatedKey, reason});
    if (kept != nullptr) NoteDoubt(rules::input::kRepeatedKey, reason, kept);
    if (at_top) NoteDoubt(rules::input::kRepeatedKey, reason, nullptr);
  }

  void NoteCutOffList(size_t first) {
    const std::string reason = absl::StrCat(Where(), " breaks off before the kind of its list");
    document_.warnings.push_back({&rules::input::kCutOff, reason});
    NoteDoubt(rules::input::kCutOff, reason, nullptr);
    if (const Object* last = KeptSince(first)) NoteDoubt(rules::input::kCutOff, reason, last);
  }

  // A whole object can look like this too, so it gets no warning.
  void NoteCutOffObject(simdjson::dom::object object) {
    const Object* kept = KeptSince(0);
    const ReadKind* read = kept == nullptr ? nullptr : kinds_.usual().Find(kept->group, kept->kind);
    if (read == nullptr || ItemType(object, origin_type_) || IsKrrReport(object) ||
        !IsCutOffObject(object, read->fields)) {
      return;
    }
    NoteDoubt(rules::input::kCutOff,
              absl::StrCat(Where(), " seems to break off in ", kept->Describe()), kept);
  }

  // The list's items are the objects from `first` on.
  void NoteList(simdjson::dom::object list, const TypeMeta& item_type, size_t first) {
    NoteRepeatedKey(list, false, document_.objects.size());
    if (IsCutOffList(list) && item_type.kind.empty()) NoteCutOffList(first);
    const ListPart metadata = ReadListMetadata(list);
    const size_t known = document_.lists.size();
    const auto start = [&](absl::string_view group, absl::string_view kind) {
      ListPart& part = document_.lists.emplace_back(metadata);
      part.group = std::string(group);
      part.kind = std::string(kind);
    };
    if (KeptSince(first) == nullptr) start(item_type.group(), item_type.kind);
    for (size_t i = first; i < document_.objects.size(); ++i) {
      const Object& item = document_.objects[i];
      if (document_.lists.size() == known || document_.lists.back().kind != item.kind ||
          document_.lists.back().group != item.group) {
        // A page has one kind. A list of several is kubectl's, and whole unless it says otherwise.
        if (document_.lists.size() > known && !metadata.has_more()) return;
        start(item.group, item.kind);
      }
      document_.lists.back().items.push_back(
          absl::HashOf(item.namespace_name, item.name, item.uid));
    }
  }

  void VisitObject(simdjson::dom::object object, const TypeMeta& type) {
    if (type.kind.empty() || type.api_version.empty()) {
      const bool lost = !origin_.is_of_unread_kind && MayBeRead(object, type);
      ++(lost ? document_.kindless_objects : document_.unrelated_values);
      return;
    }
    if (type.kind == kDoubtKind && type.api_version == kDoubtApiVersion) {
      const Doubt& doubt = document_.doubts.emplace_back(ReadStatedDoubt(object));
      document_.warnings.push_back({&rules::input::kStatedDoubt, std::string(Echo(doubt.reason))});
      return;
    }
    const ReadKind* read = kinds_.Find(type.group(), type.kind);
    if (read == nullptr && IsInWrongCase(type)) {
      ++document_.kindless_objects;
      return;
    }
    Count(type);
    newest_.Observe(object);
    if (read == nullptr && type.group().empty()) return;
    Keep(object, type, read != nullptr ? read->fields : kinds_.other_fields());
  }

  void Count(const TypeMeta& type) {
    // Assigned, so that its memory serves every object.
    counted_.first.assign(type.kind.data(), type.kind.size());
    counted_.second.assign(type.group().data(), type.group().size());
    ++document_.counts[counted_];
  }

  // Whether an object of an incomplete type could be one that a decision needs.
  bool MayBeRead(simdjson::dom::object object, const TypeMeta& type) const {
    if (type.kind.empty()) return object["metadata"].is_object();
    return std::ranges::any_of(kinds_.usual().All(),
                               [&](const ReadKind& read) { return read.kind.name == type.kind; });
  }

  // `kind: node` is no kind of its own, and skipped quietly it would look like a deleted Node.
  bool IsInWrongCase(const TypeMeta& type) const {
    return std::ranges::any_of(kinds_.usual().All(), [&](const ReadKind& read) {
      return absl::EqualsIgnoreCase(read.kind.name, type.kind) &&
             absl::EqualsIgnoreCase(read.kind.group, type.group());
    });
  }

  void Keep(simdjson::dom::object parsed, const TypeMeta& type, const FieldSet& fields) {
    Object& object = document_.objects.emplace_back();
    object.json = reducer_.ReduceObject(parsed, fields, type.api_version, type.kind);
    object.fields = &fields;
    object.api_version = object.json["apiVersion"].text();
    object.kind = object.json["kind"].text();
    object.group = TypeMeta{object.api_version, object.kind}.group();
    object.version = object.api_version.substr(object.api_version.find('/') + 1);
    const Json& metadata = object.json["metadata"];
    object.namespace_name = metadata["namespace"].text();
    object.name = metadata["name"].text();
    object.uid = metadata["uid"].text();
    object.source = source_;
    object.line = line_;
    object.is_fallback = origin_.is_fallback;
    if (!absl::SimpleAtoi(StringOrEmpty(parsed["metadata"]["resourceVersion"]),
                          &object.resource_version)) {
      object.resource_version = 0;
    }
  }

  const DocumentOrigin& origin_;
  const ReadKinds& kinds_;
  TypeMeta origin_type_;
  absl::string_view source_;
  absl::Span<const uint32_t> item_lines_;  // Of the items still to come.
  uint32_t line_ = 0;                      // Of the value that is being visited.
  bool in_list_ = false;
  bool has_distinct_keys_;
  KindCounts::key_type counted_;
  Reducer reducer_;
  NewestTime newest_;
  ParsedDocument document_;
};

}  // namespace

absl::StatusOr<ParsedDocument> ParseDocument(std::string json, const DocumentOrigin& origin,
                                             const ReadKinds& kinds, Arena& arena) {
  json.reserve(json.size() + ObjectSet::kPadding);
  DocumentParser parser(origin, kinds, arena);
  KVERDICT_RETURN_IF_ERROR(parser.Parse(json));
  return std::move(parser).Finish();
}

}  // namespace kverdict::kube
