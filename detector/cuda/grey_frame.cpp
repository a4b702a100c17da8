#include "detector/cuda/grey_frame.hpp"

#include <algorithm>

#include "detector/cpu/grey.hpp"
#include "kernels/rounding.hpp"

namespace haar::gpu {
namespace {

// Small images stay on the calling thread: other threads would take longer to join than the copy does.
constexpr int kLeastPixelsForThreads = 500'000;
constexpr int kPixelsPerTask = 80'000;
constexpr int kParts = 2;

bool is_pinned(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "looking up the image's memory");
  return attributes.type == cudaMemoryTypeHost;
}

bool can_copy_directly(const kernels::Pixels& image) {
  const kernels::GreyPlane plane = image.as_grey_plane();
  return image.is_grey_plane() && plane.pitch > 0 && is_pinned(plane.data) &&
         is_pinned(plane.row(plane.height - 1) + plane.width - 1);
}

}  // namespace

kernels::GreyPlane GreyFrame::load(const Frame& frame, const Threads& threads,
                                   kernels::cuda::FrameCounters* counters, cudaStream_t stream) {
  const kernels::Pixels& image = frame.pixels;
  if (frame.memory == Memory::device && image.is_grey_plane()) return image.as_grey_plane();

  const int pitch = image.width;
  const kernels::Plane<std::uint8_t> grey{pixels_.reserve(static_cast<std::size_t>(pitch) * image.height),
                                          image.width, image.height, pitch};
  if (frame.memory == Memory::device) {
    check(kernels::cuda::launch_grey(image, grey, counters, stream), "starting the grey conversion");
  } else if (can_copy_directly(image)) {
    check(cudaMemcpy2DAsync(grey.data, pitch, image.data, image.row_stride, image.width, image.height,
                            cudaMemcpyHostToDevice, stream),
          "uploading the image");
  } else {
    stage_and_upload(image, grey, threads, stream);
  }
  return grey.as_const();
}

// Ordinary memory has to be copied to pinned memory anyway. Converting it on the way leaves a third to
// upload, and each part travels while the next is made.
void GreyFrame::stage_and_upload(const kernels::Pixels& image, const kernels::Plane<std::uint8_t>& grey,
                                 const Threads& threads, cudaStream_t stream) {
  kernels::Plane<std::uint8_t> staged = grey;
  staged.data = staging_.reserve(grey.pitch * grey.height);
  const bool use_threads = image.width * image.height >= kLeastPixelsForThreads;
  const int part_rows = divide_up(image.height, kParts);
  for (int top = 0; top < image.height; top += part_rows) {
    const int rows = std::min(part_rows, image.height - top);
    const int tasks = use_threads ? std::min(rows, divide_up(rows * image.width, kPixelsPerTask)) : 1;
    const auto row_of = [&](int task) { return top + static_cast<int>(std::int64_t{rows} * task / tasks); };
    threads.for_each(tasks,
                     [&](int task) { convert_to_grey(image, row_of(task), row_of(task + 1), staged); });
    check(cudaMemcpyAsync(grey.row(top), staged.row(top), grey.pitch * rows, cudaMemcpyHostToDevice, stream),
          "uploading the image");
  }
}

}  // namespace haar::gpu
