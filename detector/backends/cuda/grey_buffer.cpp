#include "detector/backends/cuda/grey_buffer.hpp"

#include <algorithm>

#include "detector/backends/cpu/cpu_device.hpp"
#include "kernels/rounding.hpp"

namespace haar::gpu {
namespace {

// Small images stay on the calling thread: other threads would take longer to join than the copy does.
constexpr int kLeastPixelsForThreads = 500'000;
constexpr int kPixelsPerTask = 80'000;
// More threads than these only wait for memory, and for the slowest among them.
constexpr int kMostTasksToCopy = 4;
constexpr int kMostTasksToConvert = 8;

}  // namespace

void GreyBuffer::begin(const Frame& frame) {
  image_ = frame.pixels;
  const kernels::GreyPlane rows = image_.as_grey_plane();
  const cudaMemoryType type =
      frame.memory == Memory::host ? attributes_of(rows.data).type : cudaMemoryTypeDevice;
  // On some systems the host may not read managed memory while any kernel runs, so the GPU reads it.
  if (type == cudaMemoryTypeDevice || type == cudaMemoryTypeManaged) {
    way_ = image_.is_grey_plane() ? Way::in_place : Way::converted_on_gpu;
  } else {
    const bool is_pinned_plane = type == cudaMemoryTypeHost && image_.is_grey_plane() &&
                                 rows.pitch >= rows.width &&
                                 attributes_of(rows.row(rows.height - 1) + rows.width - 1).type == type;
    way_ = is_pinned_plane ? Way::pinned : Way::staged;
  }
  const std::size_t bytes = static_cast<std::size_t>(rows.width) * rows.height;
  if (way_ != Way::in_place) pixels_.reserve(bytes);
  if (way_ == Way::staged) staging_.reserve(bytes);
}

void GreyBuffer::fill(const Threads& threads, kernels::cuda::FrameCounters* counters, cudaStream_t stream) {
  if (way_ == Way::converted_on_gpu) {
    check(launch_grey(image_, packed(pixels_.data()), counters, stream), "starting the grey conversion");
  } else if (needs_upload()) {
    // The first half travels while the second is staged.
    const int middle = way_ == Way::staged ? image_.height / 2 : 0;
    upload(0, middle, threads, stream);
    upload(middle, image_.height, threads, stream);
  }
}

void GreyBuffer::upload(int top, int bottom, const Threads& threads, cudaStream_t stream) {
  const int rows = bottom - top;
  if (rows == 0) return;
  kernels::GreyPlane source = image_.as_grey_plane();
  if (way_ == Way::staged) {
    // Ordinary memory has to be copied to pinned memory anyway. Converting on the way leaves less to upload.
    const bool use_threads = image_.width * image_.height >= kLeastPixelsForThreads;
    const int most_tasks = image_.is_grey_plane() ? kMostTasksToCopy : kMostTasksToConvert;
    const int tasks = use_threads ? std::min(most_tasks, divide_up(rows * image_.width, kPixelsPerTask)) : 1;
    convert_rows(image_, top, bottom, packed(staging_.data()), threads, tasks);
    source = packed(staging_.data()).as_const();
  }
  check(cudaMemcpy2DAsync(packed(pixels_.data()).row(top), image_.width, source.row(top), source.pitch,
                          image_.width, rows, cudaMemcpyHostToDevice, stream),
        "uploading the image");
}

}  // namespace haar::gpu
