#include "detector/scan_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>

namespace haar {
namespace {

constexpr int kDigitBits = 8;
constexpr std::size_t kDigits = std::size_t{1} << kDigitBits;
constexpr std::size_t kLeastHitsForRadixSort = 64;

}  // namespace

void sort_into_scan_order(std::vector<kernels::Hit>& hits, std::span<const kernels::Level> levels) {
  // The first level is the largest.
  const auto width = static_cast<std::uint64_t>(levels.front().width);
  const auto height = static_cast<std::uint64_t>(levels.front().height);
  const auto position = [&](const kernels::Hit& hit) { return (hit.level * height + hit.y) * width + hit.x; };
  if (hits.size() < kLeastHitsForRadixSort) {
    std::ranges::sort(hits, {}, position);
    return;
  }

  // A comparison sort of a thousand hits takes a tenth as long as a GPU needs for the whole frame.
  std::vector<kernels::Hit> sorted(hits.size());
  const auto bits = static_cast<int>(std::bit_width(levels.size() * height * width));
  for (int shift = 0; shift < bits; shift += kDigitBits) {
    const auto digit = [&](const kernels::Hit& hit) { return (position(hit) >> shift) % kDigits; };
    std::array<std::size_t, kDigits> next{};
    for (const kernels::Hit& hit : hits) ++next[digit(hit)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    for (const kernels::Hit& hit : hits) sorted[next[digit(hit)]++] = hit;
    hits.swap(sorted);
  }
}

}  // namespace haar
