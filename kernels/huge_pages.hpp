// Memory for long lists. Touching fresh pages of 4 KB takes as long as all the work on millions of hits.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace haar {

// Asks Linux for huge pages wherever they fit wholly within memory that is about to be filled. It may
// decline.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kPageBytes = 2UZ << 20;
  // A smaller block may lie in the program's heap, which would keep the advice once the block is freed.
  constexpr std::size_t kAlwaysMappedBytes = 32UZ << 20;
  if (bytes >= kAlwaysMappedBytes && std::align(kPageBytes, kPageBytes, memory, bytes) != nullptr)
    madvise(memory, bytes - bytes % kPageBytes, MADV_HUGEPAGE);
#endif
}

template <class Element>
void reserve_in_huge_pages(std::vector<Element>& list, std::size_t capacity) {
  if (capacity <= list.capacity()) return;
  std::vector<Element> longer;
  longer.reserve(capacity);
  prefer_huge_pages(longer.data(), capacity * sizeof(Element));
  longer.assign(list.begin(), list.end());
  list = std::move(longer);
}

}  // namespace haar
