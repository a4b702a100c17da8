#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstring>
#include <type_traits>

namespace haar::kernels::cuda {

// A table that kernels read through a texture object. A row is one texel, or several of 16 bytes.
template <class Row>
struct Texture {
  using Texel = std::conditional_t<sizeof(Row) == 4, int, std::conditional_t<sizeof(Row) == 8, int2, int4>>;
  static constexpr int kTexelsPerRow = (sizeof(Row) + sizeof(int4) - 1) / sizeof(int4);

  cudaTextureObject_t object = 0;

#ifdef __CUDACC__
  // A row that may still be on its way. Nothing waits for it until it is read.
  struct Fetched {
    std::array<Texel, kTexelsPerRow> texels;

    [[nodiscard]] __device__ __forceinline__ Row read() const {
      Row row;
      std::memcpy(&row, &texels, sizeof row);
      return row;
    }
  };

  [[nodiscard]] __device__ __forceinline__ Fetched fetch(int index) const {
    Fetched row;
#pragma unroll
    for (int i = 0; i < kTexelsPerRow; ++i)
      row.texels[i] = tex1Dfetch<Texel>(object, index * kTexelsPerRow + i);
    return row;
  }

  __device__ __forceinline__ Row operator[](int index) const { return fetch(index).read(); }
#endif
};

}  // namespace haar::kernels::cuda
