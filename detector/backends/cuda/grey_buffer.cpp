#include "detector/backends/cuda/grey_buffer.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include "detector/backends/cpu/cpu_device.hpp"
#include "kernels/rounding.hpp"

namespace haar::gpu {
namespace {

// Small images stay on the calling thread: other threads would take longer to join than the copy does.
constexpr int kLeastPixelsForThreads = 500'000;
constexpr int kPixelsPerPiece = 20'000;
// More threads than these only wait for memory.
constexpr int kMostTasks = 8;

int top_of(std::span<const int> ends, int band) { return band == 0 ? 0 : ends[band - 1]; }

}  // namespace

void GreyBuffer::begin(const Frame& frame) {
  image_ = frame.pixels;
  const kernels::GreyPlane rows = image_.as_grey_plane();
  const cudaMemoryType type =
      frame.memory == Memory::host ? attributes_of(rows.data).type : cudaMemoryTypeDevice;
  // On some systems the host may not read managed memory while any kernel runs, so the GPU reads it.
  if (type == cudaMemoryTypeDevice || type == cudaMemoryTypeManaged) {
    way_ = image_.is_grey_plane() && std::in_range<int>(rows.pitch) ? Way::in_place : Way::converted_on_gpu;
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
    const std::array ends{way_ == Way::staged ? image_.height / 2 : 0, image_.height};
    prepare_bands(ends, threads, [&](int band) { upload(ends, band, stream); });
  }
}

// Ordinary memory has to be copied to pinned memory anyway. Converting on the way leaves less to upload.
void GreyBuffer::prepare_bands(std::span<const int> ends, const Threads& threads,
                               const std::function<void(int)>& send) {
  int sent = 0;
  if (way_ == Way::staged) {
    const int rows_per_piece = divide_up(kPixelsPerPiece, image_.width);
    std::vector<std::atomic<int>> rows_staged(ends.size());
    const auto is_staged = [&](int band) { return rows_staged[band] == ends[band] - top_of(ends, band); };
    std::atomic<int> next_row = 0;
    const std::thread::id caller = std::this_thread::get_id();
    threads.for_each(
        image_.width * image_.height >= kLeastPixelsForThreads ? kMostTasks : 1, [&](int /*task*/) {
          for (int top = 0; (top = next_row.fetch_add(rows_per_piece)) < image_.height;) {
            const int bottom = std::min(top + rows_per_piece, image_.height);
            convert_rows(image_, top, bottom, packed(staging_.data()));
            for (int band = 0; band < std::ssize(ends); ++band)
              rows_staged[band] +=
                  std::max(0, std::min(bottom, ends[band]) - std::max(top, top_of(ends, band)));
            while (std::this_thread::get_id() == caller && sent < std::ssize(ends) && is_staged(sent))
              send(sent++);
          }
        });
  }
  while (sent < std::ssize(ends)) send(sent++);
}

void GreyBuffer::upload(std::span<const int> ends, int band, cudaStream_t stream) {
  const int top = top_of(ends, band);
  if (top == ends[band]) return;
  const kernels::GreyPlane source =
      way_ == Way::staged ? packed(staging_.data()).as_const() : image_.as_grey_plane();
  check(cudaMemcpy2DAsync(packed(pixels_.data()).row(top), image_.width, source.row(top), source.pitch,
                          image_.width, ends[band] - top, cudaMemcpyHostToDevice, stream),
        "uploading the image");
}

}  // namespace haar::gpu
