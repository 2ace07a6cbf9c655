// Lets a caller end a decision that takes long or writes much, from inside one subject.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace kverdict {

// Counts `steps` of work, each about one comparison, and says whether to give up. It costs a few
// nanoseconds, so call it in every loop whose length is a product of two inputs:
//
//   for (const Node& node : nodes) {
//     if (Interrupted(terms.size())) break;
//
// Once true it stays true, and whatever the decision returns is thrown away. So leave in any way
// that is safe; no status need be passed up. Without an InterruptionScope it is always false.
bool Interrupted(size_t steps = 1);

// The same, for an entry of about `bytes` that is added to an answer.
bool InterruptedAfterWriting(size_t bytes);

// What the two functions above have counted on this thread. It only grows.
struct Effort {
  int64_t steps = 0;
  int64_t answer_bytes = 0;
};
Effort EffortSoFar();

// While it lives, Interrupted on this thread asks `must_stop` every few thousand steps. With an
// empty `must_stop` it does nothing. Its owner must discard the result if `interrupted()`.
class InterruptionScope {
 public:
  explicit InterruptionScope(const std::function<bool()>& must_stop);
  explicit InterruptionScope(std::function<bool()>&&) = delete;
  InterruptionScope(const InterruptionScope&) = delete;
  InterruptionScope& operator=(const InterruptionScope&) = delete;
  ~InterruptionScope();

  // Asks `must_stop` at once, unless it has already said yes.
  bool Ask();

  bool interrupted() const { return interrupted_; }

  // For Interrupted.
  bool Spend(int64_t steps);

 private:
  const std::function<bool()>& must_stop_;
  InterruptionScope* const outer_;
  int64_t steps_unasked_ = 0;
  bool interrupted_ = false;
};

}  // namespace kverdict
