#include "detector/backends/cpu/cpu_canvas.hpp"

#include <algorithm>
#include <functional>

#include "detector/backends/cpu/grey.hpp"
#include "kernels/rounding.hpp"
#include "kernels/simd/warp.hpp"

namespace haar {
namespace {

// NOLINTBEGIN(*-avoid-c-arrays): a vector would fill it first
using Bytes = std::unique_ptr<std::uint8_t[]>;
Bytes allocate(std::size_t count) { return std::make_unique_for_overwrite<std::uint8_t[]>(count); }
// NOLINTEND(*-avoid-c-arrays)

// Shares an image's rows among the threads, as ranges from a first row up to an end row.
void for_each_band(const kernels::Plane<std::uint8_t>& image, const Threads& threads,
                   const std::function<void(int, int)>& work) {
  constexpr int kPixelsPerBand = 250'000;
  const int rows = divide_up(kPixelsPerBand, image.width);
  threads.for_each(divide_up(image.height, rows),
                   [&](int band) { work(band * rows, std::min((band + 1) * rows, image.height)); });
}

class CpuCanvas final : public Canvas {
 public:
  void load(const Frame& frame, const Threads& threads) override {
    const kernels::Pixels& image = frame.pixels;
    source_ = image.as_grey_plane();
    if (image.is_grey_plane()) return;
    grey_ = allocate(static_cast<std::size_t>(image.width) * image.height);
    const kernels::Plane<std::uint8_t> grey{grey_.get(), image.width, image.height, image.width};
    for_each_band(grey, threads, [&](int first, int end) { convert_to_grey(image, first, end, grey); });
    source_ = grey.as_const();
  }

 protected:
  [[nodiscard]] const kernels::GreyPlane& source() const override { return source_; }

  [[nodiscard]] std::uint8_t* reserve(std::size_t bytes) override {
    views_.reset();
    views_ = allocate(bytes);
    return views_.get();
  }

  void fill(std::span<const Drawing> drawings, const Threads& threads) override {
    threads.for_each(static_cast<int>(drawings.size()), [&](int index) {
      const Drawing& drawing = drawings[index];
      for_each_band(drawing.target, threads, [&](int first, int end) {
        for (int y = first; y < end; ++y)
          kernels::simd::warp_row(source_, drawing.warp, y, drawing.target.row(y));
      });
    });
  }

 private:
  kernels::GreyPlane source_;
  Bytes grey_;
  Bytes views_;
};

}  // namespace

std::unique_ptr<Canvas> make_cpu_canvas() { return std::make_unique<CpuCanvas>(); }

}  // namespace haar
