#include "detector/backends/cpu/cpu_engine.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <haardetect/detector.hpp>

#include "detector/backends/cpu/grey.hpp"
#include "detector/pipeline/pyramid.hpp"
#include "kernels/rounding.hpp"
#include "kernels/simd/scan.hpp"

namespace haar {
namespace {

namespace simd = kernels::simd;

class BackgroundScan final : public Scan {
 public:
  BackgroundScan(const Engine& engine, const Frame& frame)
      : hits_(std::async(std::launch::async, [&] { return engine.scan(frame); })) {}

  [[nodiscard]] bool ready() const override {
    return hits_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  [[nodiscard]] std::vector<kernels::Hit> finish() override { return hits_.get(); }

 private:
  std::future<std::vector<kernels::Hit>> hits_;
};

// Waking another thread takes about as long as scanning this many windows, or converting this many pixels.
constexpr std::int64_t kWindowsPerThread = 15'000;
constexpr std::int64_t kPixelsPerThread = 500'000;

int threads_worth_waking(std::int64_t work, std::int64_t work_per_thread, const Threads& threads) {
  return static_cast<int>(std::clamp<std::int64_t>(work / work_per_thread, 1, threads.count()));
}

// The image as a plane that the kernels can read: the caller's own, or a converted copy.
class GreyImage {
 public:
  GreyImage(const kernels::Pixels& image, const Threads& threads) : plane_(image.as_grey_plane()) {
    if (image.is_grey_plane() && image.width >= simd::kMinRowBytes) return;
    const std::size_t pixels = static_cast<std::size_t>(image.width) * image.height;
    // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would fill it first
    copy_ = std::make_unique_for_overwrite<std::uint8_t[]>(pixels + simd::kMinRowBytes);
    const kernels::Plane<std::uint8_t> grey{copy_.get(), image.width, image.height, image.width};
    const int tasks = threads_worth_waking(static_cast<std::int64_t>(pixels), kPixelsPerThread, threads);
    const int rows = divide_up(image.height, tasks);
    threads.for_each(tasks, [&](int task) {
      convert_to_grey(image, task * rows, std::min((task + 1) * rows, image.height), grey);
    });
    plane_ = grey.as_const();
  }

  [[nodiscard]] const kernels::GreyPlane& plane() const { return plane_; }

 private:
  std::unique_ptr<std::uint8_t[]> copy_;  // NOLINT(*-avoid-c-arrays)
  kernels::GreyPlane plane_;
};

// Neighbouring bands both compute the pixels that their windows share, so bands are as tall as the cache
// allows. For several threads they shrink toward the end, so that all finish together.
std::vector<simd::Band> cut_into_bands(std::span<const kernels::Level> levels, int threads) {
  constexpr int kMostPixelRows = 384;
  constexpr int kFewestPixelRows = 32;
  std::int64_t windows_left = count_windows(levels);
  std::vector<simd::Band> bands;
  for (int index = 0; const kernels::Level& level : levels) {
    for (int row = 0; row < level.rows; row += bands.back().rows) {
      const std::int64_t share = threads == 1 ? windows_left : windows_left / (std::int64_t{3} * threads);
      const auto most_rows = static_cast<int>(std::clamp<std::int64_t>(
          share / level.columns, kFewestPixelRows / level.step, kMostPixelRows / level.step));
      const int rows_left = level.rows - row;
      bands.push_back({index, row, divide_up(rows_left, divide_up(rows_left, most_rows))});
      windows_left -= std::int64_t{level.columns} * bands.back().rows;
    }
    ++index;
  }
  return bands;
}

class CpuEngine final : public Engine {
 public:
  CpuEngine(const model::Tables& cascade, const Threads& threads)
      : kernels_(simd::best_kernels()), plan_(simd::make_plan(cascade, kernels_.lanes)), threads_(&threads) {}

  [[nodiscard]] std::vector<kernels::Hit> scan(const Frame& frame) const override {
    const GreyImage image(frame.pixels, *threads_);
    const int threads = threads_worth_waking(count_windows(frame.levels), kWindowsPerThread, *threads_);
    const std::vector<simd::Band> bands = cut_into_bands(frame.levels, threads);
    simd::Job job{.image = image.plane(), .levels = frame.levels, .bands = bands};

    std::vector<std::vector<kernels::Hit>> found(threads);
    threads_->for_each(threads, [&](int thread) {
      if (job.next_band < bands.size()) found[thread] = kernels_.scan(plan_, job);
    });
    std::vector<kernels::Hit> hits = std::move(found[0]);
    for (const auto& more : std::span(found).subspan(1)) hits.insert(hits.end(), more.begin(), more.end());
    return hits;
  }

  [[nodiscard]] std::unique_ptr<Scan> start(const Frame& frame) const override {
    return std::make_unique<BackgroundScan>(*this, frame);
  }

 private:
  simd::Kernels kernels_;
  simd::Plan plan_;
  const Threads* threads_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const model::Tables& cascade, const Threads& threads) {
  return std::make_unique<CpuEngine>(cascade, threads);
}

std::string cpu_instruction_set() { return simd::best_kernels().instruction_set; }

}  // namespace haar
