// The private interface for making views: one image in, turned and mirrored grey images out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <haardetect/image.hpp>
#include <span>
#include <vector>

#include "detector/backends/engine.hpp"
#include "detector/platform/threads.hpp"
#include "kernels/warp_arithmetic.hpp"

namespace haar {

// Holds one image as grey, and views of it, in the memory of the processor that will scan them. One thread
// uses it at a time, and after an error it must be destroyed.
class Canvas {
 public:
  virtual ~Canvas() = default;

  // Takes an image of two pixels or more each way, and may borrow it until the next call.
  virtual void load(const Frame& frame, const Threads& threads) = 0;
  // The views, which are valid until the next call. On a GPU each is ready in the order of its stream.
  [[nodiscard]] std::vector<ImageView> draw(std::span<const kernels::Warp> warps, const Threads& threads);
  // Returns once the image is no longer read.
  virtual void wait() {}

 protected:
  struct Drawing {
    kernels::Warp warp;
    kernels::Plane<std::uint8_t> target;
    int view;  // Its place among the warps.
  };

  [[nodiscard]] virtual const kernels::GreyPlane& source() const = 0;
  [[nodiscard]] virtual std::uint8_t* reserve(std::size_t bytes) = 0;
  virtual void fill(std::span<const Drawing> drawings, const Threads& threads) = 0;
  // Says in which memory and on which stream the view of that place lies.
  virtual void locate(ImageView& /*image*/, int /*view*/) const {}
};

}  // namespace haar
