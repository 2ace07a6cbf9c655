#include "values/interruption.h"

namespace kverdict {
namespace {

constexpr int64_t kStepsBetweenQuestions = 4096;
constexpr int64_t kBytesPerStep = 8;

constinit thread_local Effort effort;
constinit thread_local InterruptionScope* innermost = nullptr;

}  // namespace

bool Interrupted(size_t steps) {
  effort.steps += static_cast<int64_t>(steps);
  return innermost != nullptr && innermost->Spend(static_cast<int64_t>(steps));
}

bool InterruptedAfterWriting(size_t bytes) {
  effort.answer_bytes += static_cast<int64_t>(bytes);
  return innermost != nullptr && innermost->Spend(static_cast<int64_t>(bytes) / kBytesPerStep);
}

Effort EffortSoFar() { return effort; }

InterruptionScope::InterruptionScope(const std::function<bool()>& must_stop)
    : must_stop_(must_stop), outer_(innermost) {
  if (must_stop_) innermost = this;
}

InterruptionScope::~InterruptionScope() { innermost = outer_; }

bool InterruptionScope::Ask() {
  steps_unasked_ = 0;
  interrupted_ = interrupted_ || (must_stop_ && must_stop_());
  return interrupted_;
}

bool InterruptionScope::Spend(int64_t steps) {
  steps_unasked_ += steps;
  return steps_unasked_ < kStepsBetweenQuestions ? interrupted_ : Ask();
}

}  // namespace kverdict
