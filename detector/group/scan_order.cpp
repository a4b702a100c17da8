#include "detector/group/scan_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <numeric>

#include "kernels/huge_pages.hpp"

namespace haar {
namespace {

constexpr int kDigitBits = 10;
constexpr std::size_t kDigits = 1UZ << kDigitBits;
constexpr std::size_t kLeastHitsForRadixSort = 128;

// A hit with its level, row and column in one number.
struct Entry {
  std::uint64_t position;
  double score;
};

int bits_for(std::size_t count) { return std::bit_width(count - 1); }

// A comparison sort of a thousand hits takes a tenth as long as a GPU needs for the whole frame.
std::span<Entry> radix_sort(std::span<Entry> entries, std::span<Entry> spare, int bits) {
  for (int shift = 0; shift < bits; shift += kDigitBits) {
    const auto digit = [&](const Entry& entry) { return (entry.position >> shift) % kDigits; };
    std::array<std::size_t, kDigits> next{};
    for (const Entry& entry : entries) ++next[digit(entry)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0UZ);
    for (const Entry& entry : entries) spare[next[digit(entry)]++] = entry;
    std::swap(entries, spare);
  }
  return entries;
}

}  // namespace

void sort_into_scan_order(std::span<kernels::Hit> hits, std::span<const kernels::Level> levels) {
  // The first level is the largest.
  const int row_shift = bits_for(levels.front().width);
  const int level_shift = row_shift + bits_for(levels.front().height);
  const auto memory = std::make_unique_for_overwrite<Entry[]>(2 * hits.size());  // NOLINT(*-avoid-c-arrays)
  prefer_huge_pages(memory.get(), 2 * hits.size() * sizeof(Entry));
  std::span<Entry> entries(memory.get(), hits.size());
  std::ranges::transform(hits, entries.begin(), [&](const kernels::Hit& hit) {
    const auto field = [](int value, int shift) { return static_cast<std::uint64_t>(value) << shift; };
    return Entry{field(hit.level, level_shift) | field(hit.y, row_shift) | field(hit.x, 0), hit.score};
  });

  if (hits.size() < kLeastHitsForRadixSort) {
    std::ranges::sort(entries, {}, &Entry::position);
  } else {
    entries =
        radix_sort(entries, {memory.get() + hits.size(), hits.size()}, level_shift + bits_for(levels.size()));
  }

  std::ranges::transform(entries, hits.begin(), [&](const Entry& entry) {
    const auto field = [&](int shift, int end) {
      return static_cast<int>((entry.position & ((std::uint64_t{1} << end) - 1)) >> shift);
    };
    return kernels::Hit{field(level_shift, 63), field(0, row_shift), field(row_shift, level_shift),
                        entry.score};
  });
}

}  // namespace haar
