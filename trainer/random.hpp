#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace haar::trainer {

// SplitMix64, with distributions of our own because the standard's differ between libraries. Each piece of
// work takes a `branch` named by its number, so nothing depends on which thread comes first.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  [[nodiscard]] Random branch(std::uint64_t name) const {
    return Random(Random(Random(name).bits() ^ state_).bits());
  }
  // Like `branch`, but another one each time.
  [[nodiscard]] Random split() { return Random(bits()); }

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  int below(std::size_t end) { return static_cast<int>((bits() >> 32) * end >> 32); }
  double share() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double within(double reach) { return (2 * share() - 1) * reach; }
  bool chance(double probability) { return share() < probability; }

  // The sum of three uniform numbers: nearly normal, and never beyond three deviations.
  double bell(double deviation) {
    constexpr std::uint64_t kPart = (1 << 21) - 1;
    const std::uint64_t parts = bits();
    const std::uint64_t sum = (parts & kPart) + (parts >> 21 & kPart) + (parts >> 42 & kPart);
    return (static_cast<double>(sum) * 0x1p-20 - 3) * deviation;
  }

  std::vector<std::size_t> shuffled_indices(std::size_t count) {
    std::vector<std::size_t> indices(count);
    std::ranges::iota(indices, 0);
    for (std::size_t end = count; end > 1; --end) std::swap(indices[end - 1], indices[below(end)]);
    return indices;
  }

 private:
  std::uint64_t state_;
};

}  // namespace haar::trainer
