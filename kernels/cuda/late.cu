// The late stages of a long cascade. Every block takes an equal share of the windows that the tiles left
// unproven, builds their integrals anew side by side, and goes on as a tile does with its last few windows.
#include "kernels/cuda/late.hpp"

#include "kernels/cuda/enqueue.cuh"
#include "kernels/cuda/integral.cuh"
#include "kernels/cuda/stages/sparse_scan.cuh"

namespace haar::kernels::cuda {
namespace {

struct LateMemory {
  BlockState state;
  std::array<Tap, kLateThreads> row_taps;  // By window and row.
  std::array<std::uint32_t, kLatePlaneWords> plane;
};

// The candidates that a block works on together. Neighbours in the list lie on the same face and last equally
// long, so a group takes those that are a grid's length apart.
class Group {
 public:
  HAAR_DEVICE Group(const PublishLaunch& launch, const Tile& tile, const LateLayout& layout,
                    std::size_t first, std::size_t end)
      : first_(launch.output.candidates + first),
        size_(static_cast<int>(
            min(divide_up<std::size_t>(end - first, gridDim.x), std::size_t(layout.windows)))),
        across_(layout.across),
        width_(tile.needs.window_width + 1),
        height_(tile.needs.window_height + 1),
        pitch_(tile.layout.pitch) {}

  [[nodiscard]] HAAR_DEVICE bool has_unproven(int member) const {
    return member < size_ && candidate(member).is_unproven;
  }
  [[nodiscard]] HAAR_DEVICE Candidate& candidate(int member) const { return first_[member * gridDim.x]; }
  [[nodiscard]] HAAR_DEVICE int origin_of(int member) const {
    return member / across_ * height_ * pitch_ + member % across_ * width_;
  }
  [[nodiscard]] HAAR_DEVICE int member_at(int origin) const {
    return origin / (height_ * pitch_) * across_ + origin % pitch_ / width_;
  }

  // As in a tile, each integral starts one pixel before its window. Whatever lies to the left of a window
  // adds the same to a whole row of it, which cancels in every rectangle.
  HAAR_DEVICE void build_integrals(const GreyPlane& image, const Tile& tile, Tap* row_taps) const {
    if (const int member = thread_index() / height_; has_unproven(member)) {
      const Candidate& window = candidate(member);
      row_taps[thread_index()] =
          resize_tap(window.hit.y + thread_index() % height_ - 1, window.late.ratio_y, image.height);
    }
    __syncthreads();
    if (const int member = thread_index() / width_; has_unproven(member)) {
      const int x = thread_index() % width_;
      const Candidate& window = candidate(member);
      sum_column(image, resize_tap(window.hit.x + x - 1, window.late.ratio_x, image.width),
                 row_taps + member * height_, tile.planes + origin_of(member) + x);
    }
    __syncthreads();
    for (int y = thread_index(); y < divide_up(size_, across_) * height_; y += kLateThreads)
      sum_row<1>(tile.planes + y * pitch_, tile.layout, min(size_, across_) * width_);
  }

 private:
  HAAR_DEVICE void sum_column(const GreyPlane& image, Tap tap, const Tap* row_taps,
                              std::uint32_t* column) const {
    std::uint32_t sum = 0;
    for (int top = 0; top < height_; top += kIntegralBatch) {
      std::array<std::uint32_t, kIntegralBatch> pixels;
#pragma unroll
      for (int i = 0; i < kIntegralBatch; ++i)
        pixels[i] = resized_pixel(image, tap, row_taps[min(top + i, height_ - 1)]);
#pragma unroll
      for (int i = 0; i < kIntegralBatch; ++i) {
        if (top + i < height_) column[(top + i) * pitch_] = sum += pixels[i];
      }
    }
  }

  Candidate* first_;
  int size_;
  int across_;
  int width_;
  int height_;
  int pitch_;
};

__global__ void __launch_bounds__(kLateThreads, kLateBlocksPerProcessor)
    run_late_stages(const __grid_constant__ PublishLaunch launch) {
  __shared__ LateMemory memory;
  const CascadeTextures& cascade = launch.cascade;
  const std::size_t count = launch.output.counters->candidates;
  if (count > launch.output.capacity) return;

  Tile tile{};
  tile.needs = cascade.needs;
  tile.layout = launch.plan.layouts[0];
  tile.layout.step = 1;
  tile.state = &memory.state;
  tile.planes = memory.plane.data();
  const LateLayout layout = make_late_layout(tile.needs, tile.layout.pitch);
  for (std::size_t first = blockIdx.x; first < count; first += std::size_t{gridDim.x} * layout.windows) {
    const Group group(launch, tile, layout, first, count);
    const SparseList list(tile, cascade.first_late_stage);
    list.clear();
    group.build_integrals(launch.image, tile, memory.row_taps.data());
    if (group.has_unproven(thread_index())) {
      const LateWindow& late = group.candidate(thread_index()).late;
      list.votes(list.push(tile.window(group.origin_of(thread_index()), late.norm))) = late.votes;
    }
    const SparseOutcome outcome = run_sparse_stages<PackedHaarStages<true>, kLateWarps>(
        cascade, tile, cascade.first_late_stage, cascade.voted_stage_count);
    score_survivors<kLateWarps>(cascade, tile, outcome, [&](const Window& window, double score) {
      Candidate& candidate = group.candidate(group.member_at(window.origin));
      candidate.hit.score = score;
      candidate.is_unproven = false;
    });
    __syncthreads();
  }
}

}  // namespace

cudaError_t launch_late_stages(const PublishLaunch& launch, cudaStream_t stream) {
  return enqueue(run_late_stages, {.blocks = launch.cascade.late_blocks, .threads = kLateThreads}, stream,
                 launch);
}

}  // namespace haar::kernels::cuda
