#pragma once

#include <cstdint>

namespace haar::kernels::simd {

// A 16-bit constant stored twice, because a plain load can broadcast 32 bits but not 16.
class Constant {
 public:
  Constant() = default;
  explicit Constant(int value) : twice_(static_cast<std::uint16_t>(value) * 0x10001U) {}
  [[nodiscard]] std::uint32_t twice() const { return twice_; }

 private:
  std::uint32_t twice_ = 0;
};

}  // namespace haar::kernels::simd
