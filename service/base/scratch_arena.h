#pragma once

#include <google/protobuf/arena.h>

#include <array>
#include <cstddef>

namespace kverdict::server {

// An arena whose first block is on the stack, which is all that most calls need.
class ScratchArena {
 public:
  ScratchArena() : arena_(first_block_.data(), first_block_.size()) {}

  template <typename Message>
  Message& New() {
    return *Message::default_instance().New(&arena_);
  }

 private:
  alignas(std::max_align_t) std::array<char, size_t{16} << 10> first_block_;
  google::protobuf::Arena arena_;
};

}  // namespace kverdict::server
