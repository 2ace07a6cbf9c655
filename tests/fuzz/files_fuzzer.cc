// A file's bytes, in any encoding, through the YAML and JSON readers: what they yield is JSON.

#include <string>
#include <utility>

#include "fuzz/require.h"
#include "input/documents.h"
#include "kverdict/objects.h"

namespace kverdict::fuzz {
namespace {

void Check(absl::string_view bytes) {
  ObjectSet objects;
  cli::InputBudget budget;
  const absl::Status status =
      cli::ForEachDocument(cli::Buffer(bytes), budget, [&](std::string json) {
        const absl::Status added = objects.Add(std::move(json));
        Require(added.ok(), added.message());
        return added;
      });
  Require(status.ok() || objects.KindCounts().empty(), "a broken file yields nothing");
}

}  // namespace
}  // namespace kverdict::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kverdict::fuzz::Check(kverdict::fuzz::AsText(data, size));
  return 0;
}
