#include "detector/backends/cuda/grey_frame.hpp"

#include <algorithm>

#include "detector/backends/cpu/grey.hpp"
#include "kernels/rounding.hpp"

namespace haar::gpu {
namespace {

// Small images stay on the calling thread: other threads would take longer to join than the copy does.
constexpr int kLeastPixelsForThreads = 500'000;
constexpr int kPixelsPerTask = 80'000;
// More threads than these only wait for memory, and for the slowest among them.
constexpr int kMostTasksToCopy = 4;
constexpr int kMostTasksToConvert = 8;

bool is_pinned(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "looking up the image's memory");
  return attributes.type == cudaMemoryTypeHost;
}

bool can_copy_directly(const kernels::Pixels& image) {
  const kernels::GreyPlane plane = image.as_grey_plane();
  return image.is_grey_plane() && plane.pitch >= plane.width && is_pinned(plane.data) &&
         is_pinned(plane.row(plane.height - 1) + plane.width - 1);
}

}  // namespace

kernels::GreyPlane GreyFrame::load(const Frame& frame, const Threads& threads,
                                   kernels::cuda::FrameCounters* counters, cudaStream_t stream) {
  const kernels::Pixels& image = frame.pixels;
  if (frame.memory == Memory::device && image.is_grey_plane()) return image.as_grey_plane();
  const kernels::GreyPlane grey = reserve(image);
  if (frame.memory == Memory::device) {
    check(kernels::cuda::launch_grey(image, plane(image), counters, stream), "starting the grey conversion");
  } else if (can_copy_directly(image)) {
    upload(image, 0, image.height, threads, stream);
  } else {
    // The first half travels while the second is made ready.
    upload(image, 0, image.height / 2, threads, stream);
    upload(image, image.height / 2, image.height, threads, stream);
  }
  return grey;
}

kernels::GreyPlane GreyFrame::reserve(const kernels::Pixels& image) {
  pixels_.reserve(static_cast<std::size_t>(image.width) * image.height);
  return plane(image).as_const();
}

void GreyFrame::upload(const kernels::Pixels& image, int top, int bottom, const Threads& threads,
                       cudaStream_t stream) {
  const int rows = bottom - top;
  if (rows == 0) return;
  kernels::GreyPlane source = image.as_grey_plane();
  if (!can_copy_directly(image)) {
    // Ordinary memory has to be copied to pinned memory anyway. Converting it on the way leaves less to
    // upload.
    kernels::Plane<std::uint8_t> staged = plane(image);
    staged.data = staging_.reserve(staged.pitch * staged.height);
    const bool use_threads = image.width * image.height >= kLeastPixelsForThreads;
    const int most_tasks = image.is_grey_plane() ? kMostTasksToCopy : kMostTasksToConvert;
    const int tasks =
        use_threads ? std::min({rows, most_tasks, divide_up(rows * image.width, kPixelsPerTask)}) : 1;
    const auto row_of = [&](int task) { return top + static_cast<int>(std::int64_t{rows} * task / tasks); };
    threads.for_each(tasks,
                     [&](int task) { convert_to_grey(image, row_of(task), row_of(task + 1), staged); });
    source = staged.as_const();
  }
  check(cudaMemcpy2DAsync(plane(image).row(top), image.width, source.row(top), source.pitch, image.width,
                          rows, cudaMemcpyHostToDevice, stream),
        "uploading the image");
}

kernels::Plane<std::uint8_t> GreyFrame::plane(const kernels::Pixels& image) const {
  return {pixels_.data(), image.width, image.height, image.width};
}

}  // namespace haar::gpu
