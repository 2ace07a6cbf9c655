#include "restrictions/jvm.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "values/quantity.h"

namespace kverdict::restrictions {
namespace {

// Reads digits and an optional k, m, g or t into `bytes`, and leaves it alone for any other text.
void ReadSize(absl::string_view text, int64_t& bytes) {
  if (text.empty()) return;
  int shift = 0;
  const size_t unit = absl::string_view("kmgt").find(absl::ascii_tolower(text.back()));
  if (unit != absl::string_view::npos) {
    shift = 10 * (static_cast<int>(unit) + 1);
    text.remove_suffix(1);
  }
  if (text.empty() || !std::all_of(text.begin(), text.end(), absl::ascii_isdigit)) return;
  int64_t count = 0;
  for (const char digit : text) count = std::min(count * 10 + (digit - '0'), kMaxQuantity >> shift);
  bytes = count << shift;
}

// Later options override earlier ones, as in the JVM.
class HeapOptions {
 public:
  void Scan(absl::string_view text) {
    if (!absl::StrContains(text, "-X")) return;
    for (absl::string_view word : absl::StrSplit(text, absl::ByAnyChar(" \t\n\v\f\r\"';"))) {
      if (absl::ConsumePrefix(&word, "-Xmx") || absl::ConsumePrefix(&word, "-XX:MaxHeapSize=")) {
        ReadSize(word, maximum_);
      } else if (absl::ConsumePrefix(&word, "-Xms") ||
                 absl::ConsumePrefix(&word, "-XX:InitialHeapSize=")) {
        ReadSize(word, initial_);
      }
    }
  }

  int64_t heap() const { return std::max(maximum_, initial_); }

 private:
  int64_t maximum_ = 0;
  int64_t initial_ = 0;
};

absl::string_view Variable(const v1::WorkloadContainer& container, absl::string_view name) {
  absl::string_view value;
  for (const v1::WorkloadContainer::EnvVar& variable : container.env()) {
    if (variable.name() == name) value = variable.value();
  }
  return value;
}

}  // namespace

int64_t JvmHeapBytes(const v1::WorkloadContainer& container) {
  HeapOptions options;
  options.Scan(Variable(container, "JAVA_TOOL_OPTIONS"));
  options.Scan(Variable(container, "JDK_JAVA_OPTIONS"));
  options.Scan(Variable(container, "JAVA_OPTS"));
  for (const std::string& word : container.command()) options.Scan(word);
  for (const std::string& word : container.args()) options.Scan(word);
  options.Scan(Variable(container, "_JAVA_OPTIONS"));
  return options.heap();
}

}  // namespace kverdict::restrictions
