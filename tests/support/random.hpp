#pragma once

#include <cstdint>
#include <random>

namespace haar::test {

// Seeded numbers that are the same with every standard library, unlike those of its distributions.
class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t bits() { return engine_(); }
  // Both ends included.
  int between(int low, int high) { return low + static_cast<int>(bits() % (high - low + 1)); }
  double real(double low, double high) { return low + (high - low) * bits() * 0x1p-32; }
  bool one_in(int cases) { return between(1, cases) == 1; }

 private:
  std::mt19937 engine_;
};

}  // namespace haar::test
