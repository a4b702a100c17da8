// Each kind of packed node: how it is fetched, and which way it sends a window.
#pragma once

#include "kernels/cuda/tile.cuh"
#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::cuda {

// Keeps the compiler from computing a value later, for which it would have to keep a copy of its source.
template <class Word>
HAAR_DEVICE Word computed_here(Word value) {
  asm volatile("" : "+r"(value));
  return value;
}

template <int kCorners>
class HaarNode {
 public:
  static constexpr bool kIsHaar = true;
  using Fetched = Texture<PackedHaarNode<kCorners>>::Fetched;

  HAAR_DEVICE static Fetched fetch(const CascadeTextures& cascade, int step, Sharing sharing, int slot) {
    const int row = haar_copy(step, sharing) * cascade.slot_count + slot;
    if constexpr (kCorners == kUsualCorners) {
      return cascade.haar_nodes.fetch(row);
    } else {
      return cascade.wide_haar_nodes.fetch(row);
    }
  }

  HAAR_DEVICE explicit HaarNode(const Fetched& fetched) {
    const PackedHaarNode<kCorners> packed = fetched.read();
    vote = packed.vote;
    path = packed.path;
    threshold_ = packed.threshold;
#pragma unroll
    for (int i = 0; i < kCorners; ++i) {
      bytes_[i] = computed_here(bytes_of(packed.terms[i]));
      weights_[i] = computed_here(weight_of(packed.terms[i]));
    }
  }

  // Where all lanes have the same node, they can leave out the terms that it lacks.
  template <Sharing kSharing>
  [[nodiscard]] HAAR_DEVICE bool goes_left(const CascadeTextures& /*cascade*/, const Window& window) const {
    constexpr int kEdgeCorners = 6;
    std::uint32_t feature = 0;
#pragma unroll
    for (int i = 0; i < kCorners; ++i) {
      if (kSharing == Sharing::by_window && i == kEdgeCorners && weights_[i] == 0) break;
      feature += weights_[i] * window.at_byte(bytes_[i]);
    }
    return static_cast<float>(static_cast<int>(feature)) * window.norm < threshold_;
  }

  std::int32_t vote;
  Path path;

 private:
  float threshold_;
  std::array<std::uint32_t, kCorners> bytes_;
  std::array<int, kCorners> weights_;
};

class LbpNode {
 public:
  static constexpr bool kIsHaar = false;

  struct Fetched {
    Texture<PackedLbpNode>::Fetched node;
    int slot;
  };

  HAAR_DEVICE static Fetched fetch(const CascadeTextures& cascade, int step, Sharing /*sharing*/, int slot) {
    return {cascade.lbp_nodes.fetch(lbp_copy(step) * cascade.slot_count + slot), slot};
  }

  HAAR_DEVICE explicit LbpNode(const Fetched& fetched) : slot_(fetched.slot) {
    const PackedLbpNode packed = fetched.node.read();
    vote = packed.vote;
    path = packed.path;
    const auto [first, second, third] = packed.column_bytes;
    column_bytes_ = {first, second, third, std::uint32_t{second} + third - first};
#pragma unroll
    for (int i = 0; i < kSide; ++i) row_words_[i] = packed.top_words + i * packed.row_step_words;
  }

  template <Sharing kSharing>
  [[nodiscard]] HAAR_DEVICE bool goes_left(const CascadeTextures& cascade, const Window& window) const {
    const int code = lbp_code([&](int x, int y) { return window.at_byte(column_bytes_[x], row_words_[y]); });
    return lbp_code_goes_left(cascade.packed_subsets, slot_, code);
  }

  std::int32_t vote;
  Path path;

 private:
  static constexpr int kSide = 4;

  int slot_;
  std::array<std::uint32_t, kSide> column_bytes_;
  std::array<int, kSide> row_words_;
};

}  // namespace haar::kernels::cuda
