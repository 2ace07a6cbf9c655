#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "kverdict/doubt.h"
#include "kverdict/v1/service.pb.h"

namespace kverdict {

// Decides every subject among `request.documents` as of `request.now`. A subject that cannot be
// decided is a result with an error; only a document that is not JSON, an unset `now`, an
// undefined filter or a wrong `document_count` fails the call. Safe from any thread.
absl::Status DecideObjects(const v1::DecideObjectsRequest& request,
                           v1::DecideObjectsResponse& response);

// Where a document comes from.
struct DocumentOrigin {
  // For warnings, such as a file's path.
  std::string name = {};
  // Taken by objects that have no kind, and get none from their list.
  std::string api_version = {};
  std::string kind = {};
  // Skip without a warning what does not look like a Kubernetes object, as in a directory.
  bool may_be_unrelated = false;
  // Its place shows that no decision reads it, so objects without a kind are no loss.
  bool is_of_unread_kind = false;
  // It is the end of a YAML text, which still parses when it has been cut off.
  bool ends_yaml = false;
  // It is known to repeat no key, which spares the search.
  bool has_distinct_keys = false;
  // Its objects give way to copies from an origin without this, whatever their order and version.
  bool is_fallback = false;
  // A later time in it cannot have been observed yet.
  absl::Time latest_possible_time = absl::InfiniteFuture();
  // The line of `name` on which it starts, from 1. 0 if that is not known.
  uint32_t line = 0;
  // If it is a list or an array, the same for each of its items that is a JSON object.
  std::vector<uint32_t> item_lines = {};
};

// A kind of object.
struct ObjectKind {
  std::string group;     // Empty for the core group.
  std::string kind;      // As in an object's `kind`.
  std::string resource;  // Its plural, as kubectl takes it. Empty if no decision reads the kind.
  bool namespaced = true;
};

// How many objects of a kind were given. Copies of one count once, except of a core kind
// that no decision reads.
struct KindCount {
  ObjectKind kind;
  int64_t count = 0;
};

// Names an object of a set.
struct ObjectId {
  absl::string_view group;
  absl::string_view kind;
  absl::string_view namespace_name;  // As written, so empty if there is none.
  absl::string_view name;
  absl::string_view uid;
};

// A dump that arrives in parts. It keeps only the kinds and fields that a decision reads.
// Its const methods may run on several threads at once; the others need the set to itself.
class ObjectSet {
 public:
  // The deepest nesting of a document.
  static constexpr int kMaxDepth = 128;
  // Add copies its text unless the string has this much spare capacity.
  static constexpr size_t kPadding = 64;

  ObjectSet();
  ObjectSet(ObjectSet&&) noexcept;
  ObjectSet& operator=(ObjectSet&&) noexcept;
  ~ObjectSet();

  // Adds one JSON value: an object, a list or an array of them. Of an object given twice the later
  // counts, unless it has the same uid and a lower resourceVersion. If the text is not JSON it
  // returns INVALID_ARGUMENT, whose message does not name the origin, and adds nothing.
  absl::Status Add(std::string json, const DocumentOrigin& origin = {});

  // A set with the same objects, sources, warnings and doubts, which can be changed apart from this
  // one. The two share the objects' content, and either may outlive the other.
  ObjectSet Overlay() const;

  // Adds the objects, warnings and doubts of another set, sharing their content as Overlay does.
  void AddAll(const ObjectSet& other);

  // As Add, but an object that is already there is edited, as by a JSON merge patch (RFC 7386), and
  // keeps its source. The observations stay as they are. INVALID_ARGUMENT, with nothing changed, if
  // an object lacks a kind or a name, has another apiVersion than the one that it would edit, or
  // could mean several Nodes.
  absl::Status Merge(std::string json, const DocumentOrigin& origin = {});

  // Returns how many objects it has removed. Warnings and doubts about them stay.
  size_t RemoveIf(absl::FunctionRef<bool(const ObjectId&)> unwanted);

  // Where a subject was read, without a line if its origin gave none. Nothing if that had no name,
  // or if the subject is no object of its own or has no real name.
  std::optional<v1::SourceLocation> SourceOf(const v1::Subject& subject) const;

  // States what only the caller knows, such as that a kind could not be listed.
  void AddDoubt(Doubt doubt);

  // Those that were stated or found, as far as they concern what a decision reads.
  std::vector<Doubt> Doubts() const;

  // Whether a doubt covers Nodes, so that Decide disregards `nodes_complete`.
  bool may_lack_nodes() const;

  // As DecideObjects, but for these objects: `options.documents` is not read. `cancelled`, if
  // given, is asked before each subject, and true ends the call with CANCELLED.
  absl::Status Decide(const v1::DecideObjectsRequest& options, v1::DecideObjectsResponse& response,
                      const std::function<bool()>& cancelled = nullptr) const;

  // What was odd about the documents. Decide reports the same.
  std::vector<v1::Finding> Warnings() const;

  // Whether an object was skipped for lack of a kind. That is a doubt about every kind.
  bool skipped_kindless_object() const;

  // Yields as JSON each object that a decision reads, reduced to the fields that it reads, and
  // each doubt. A server that is given these decides as Decide does. Secrets are never among them.
  void ForEachDocument(absl::FunctionRef<void(std::string json)> visit) const;

  // Every kind that was given, read or not, sorted by kind and group.
  std::vector<KindCount> KindCounts() const;

  // The kinds that `decision` reads; with DECISION_UNSPECIFIED, that any does.
  static std::vector<ObjectKind> KindsRead(v1::Decision decision = v1::DECISION_UNSPECIFIED);

  // Further kinds that are read because these objects name them: external remediation requests.
  std::vector<ObjectKind> KindsReferenced() const;

  // The latest time at which some object was created, written or probed. Nothing if none says.
  std::optional<absl::Time> newest_observation() const;

  // The latest time that is left out of that for being past its origin's `latest_possible_time`.
  std::optional<absl::Time> impossible_observation() const;

  // About how much memory the objects take, without content that is shared from another set.
  size_t bytes_held() const;

 private:
  friend class ObjectSetInternals;
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace kverdict
