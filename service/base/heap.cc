#include "base/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

namespace kverdict {

void PreferHugePages() {
#ifdef __GLIBC__
  static std::once_flag once;
  std::call_once(once, [] {
    // glibc has no call for this. So its heap is grown by a block that is marked, never touched,
    // and freed again. The settings keep that block from being mapped apart or given back.
    constexpr int kHeapBytes = 128 << 20;
    constexpr int kUsualMostMappings = 65536;
    constexpr int kMappedApartBytes = 4 << 20;
    mallopt(M_TRIM_THRESHOLD, 2 * kHeapBytes);
    mallopt(M_MMAP_THRESHOLD, kMappedApartBytes);
    mallopt(M_MMAP_MAX, 0);
    void* const block = std::aligned_alloc(static_cast<size_t>(getpagesize()), kHeapBytes);
    mallopt(M_MMAP_MAX, kUsualMostMappings);
    if (block != nullptr) madvise(block, kHeapBytes, MADV_HUGEPAGE);
    std::free(block);
  });
#endif
}

void SizeHeapsForServing([[maybe_unused]] int cores) {
#ifdef __GLIBC__
  if (std::getenv("MALLOC_ARENA_MAX") == nullptr) mallopt(M_ARENA_MAX, std::max(4, 2 * cores));
  // Once a mapped block is freed, glibc keeps twice its size. mallopt would fix that for good.
  void* volatile block = std::malloc(size_t{2} << 20);
  std::free(block);
#endif
}

}  // namespace kverdict
