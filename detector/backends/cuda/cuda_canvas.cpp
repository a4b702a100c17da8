#include <algorithm>
#include <array>

#include "detector/api/arguments.hpp"
#include "detector/backends/cuda/grey_frame.hpp"
#include "detector/backends/cuda/runtime.hpp"
#include "detector/backends/gpu.hpp"
#include "kernels/cuda/draw_view.hpp"

namespace haar::gpu {
namespace {

using kernels::cuda::FrameCounters;

// Views take turns on several streams, as one small scan leaves most of a GPU idle.
class CudaCanvas final : public Canvas {
 public:
  explicit CudaCanvas(int device) : device_(device) {
    std::ranges::generate(streams_, make_stream);
    *counters_.reserve(1) = {};
  }

  // After an error, work may still be reading the caller's image.
  ~CudaCanvas() override {
    for (const Stream& stream : streams_) static_cast<void>(cudaStreamSynchronize(stream.get()));
  }

  // Waits for the grey image, so that every stream may read it.
  void load(const Frame& frame, const Threads& threads) override {
    const CurrentDevice current(device_);
    cudaStream_t stream =
        frame.memory == Memory::device ? static_cast<cudaStream_t>(frame.stream) : stream_of(0);
    source_ = grey_frame_.load(frame, threads, counters_.data(), stream);
    check(cudaStreamSynchronize(stream), "loading the image");
    if (counters_.data()->has_invalid_samples) throw_invalid_samples();
  }

  void wait() override {
    for (const Stream& stream : streams_) check(cudaStreamSynchronize(stream.get()), "drawing the views");
  }

 protected:
  [[nodiscard]] const kernels::GreyPlane& source() const override { return source_; }

  [[nodiscard]] std::uint8_t* reserve(std::size_t bytes) override {
    const CurrentDevice current(device_);
    return views_.reserve(bytes);
  }

  void fill(std::span<const Drawing> drawings, const Threads& /*threads*/) override {
    const CurrentDevice current(device_);
    for (const auto& [warp, target, view] : drawings) {
      check(kernels::cuda::launch_draw_view(source_, warp, target, stream_of(view)),
            "starting to draw a view");
    }
  }

  void locate(ImageView& image, int view) const override {
    image.memory = Memory::device;
    image.stream = stream_of(view);
  }

 private:
  [[nodiscard]] cudaStream_t stream_of(int view) const { return streams_.at(view % streams_.size()).get(); }

  int device_;
  std::array<Stream, 8> streams_;
  HostBuffer<FrameCounters> counters_;  // Only for its flag, which the GPU sets in place.
  GreyFrame grey_frame_;
  kernels::GreyPlane source_;
  DeviceBuffer<std::uint8_t> views_;
};

}  // namespace
}  // namespace haar::gpu

std::unique_ptr<haar::Canvas> haar::make_cuda_canvas(int device) {
  const gpu::CurrentDevice current(device);
  return std::make_unique<gpu::CudaCanvas>(device);
}
