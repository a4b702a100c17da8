#include "detector/backends/cpu/cpu_device.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <haardetect/detector.hpp>
#include <numeric>

#include "detector/pipeline/pyramid.hpp"
#include "detector/platform/task_queue.hpp"
#include "kernels/huge_pages.hpp"
#include "kernels/rounding.hpp"
#include "kernels/simd/draw_view.hpp"
#include "kernels/simd/grey.hpp"
#include "kernels/simd/scan.hpp"

namespace haar {
namespace {

namespace simd = kernels::simd;

// Waking another thread takes about as long as this much work.
constexpr std::int64_t kWindowsScannedPerThread = 15'000;
constexpr std::int64_t kPixelsConvertedPerThread = 500'000;
constexpr std::int64_t kPixelsDrawnPerThread = 250'000;

int threads_worth_waking(std::int64_t work, std::int64_t work_per_thread, const Threads& threads) {
  return static_cast<int>(std::clamp<std::int64_t>(work / work_per_thread, 1, threads.count()));
}

// A new grey frame, whose pixels `fill` writes.
Frame make_frame(int width, int height, const auto& fill) {
  const std::int64_t pixels = std::int64_t{width} * height;
  // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would fill it first
  auto memory = std::make_unique_for_overwrite<std::uint8_t[]>(pixels + simd::kMinRowBytes);
  const kernels::Plane<std::uint8_t> plane{memory.get(), width, height, width};
  fill(plane, pixels);
  return {pixels_of(plane.as_const()), Memory::host, nullptr, std::move(memory)};
}

// Neighbouring bands both compute the pixels that their windows share, so bands are as tall as the cache
// allows. For several threads they shrink toward the end, so that all finish together.
std::vector<simd::Band> cut_into_bands(Levels levels, int threads) {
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

class QueuedScan final : public Scan {
 public:
  QueuedScan(TaskQueue& queue, std::packaged_task<Hits()> task) : hits_(task.get_future()) {
    queue.add(std::packaged_task<void()>(std::move(task)));
  }
  ~QueuedScan() override {
    if (hits_.valid()) hits_.wait();
  }

  [[nodiscard]] bool ready() const override {
    return hits_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  [[nodiscard]] Hits finish() override { return hits_.get(); }

 private:
  std::future<Hits> hits_;
};

class CpuEngine final : public Engine {
 public:
  CpuEngine(const model::Tables& cascade, const Threads& threads)
      : kernels_(simd::best_kernels()), plan_(simd::make_plan(cascade, kernels_.lanes)), threads_(&threads) {}

  [[nodiscard]] Hits scan(const Frame& frame, Levels levels) const override {
    const Frame grey = grey_on_host(frame, *threads_);
    const int threads = threads_worth_waking(count_windows(levels), kWindowsScannedPerThread, *threads_);
    const std::vector<simd::Band> bands = cut_into_bands(levels, threads);
    simd::Job job{.image = grey.pixels.as_grey_plane(), .levels = levels, .bands = bands};

    std::vector<Hits> found(threads);
    threads_->for_each(threads, [&](int thread) {
      if (job.next_band < bands.size()) found[thread] = kernels_.scan(plan_, job);
    });
    const std::size_t count =
        std::transform_reduce(found.begin(), found.end(), 0UZ, std::plus(), std::ranges::size);
    Hits hits = std::move(found[0]);
    reserve_in_huge_pages(hits, count);
    for (const Hits& more : std::span(found).subspan(1)) hits.append_range(more);
    return hits;
  }

  // One scan at a time, which may use all the threads.
  [[nodiscard]] std::unique_ptr<Scan> start(const Frame& frame, Levels levels) const override {
    std::packaged_task<Hits()> task([this, &frame, levels] { return scan(frame, levels); });
    return std::make_unique<QueuedScan>(*queue_, std::move(task));
  }

 private:
  simd::Kernels kernels_;
  simd::Plan plan_;
  const Threads* threads_;
  ParentOwned<TaskQueue, Service::threads> queue_{new TaskQueue};
};

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(const Threads& threads) : Device(Backend::cpu, threads) {}

  [[nodiscard]] std::unique_ptr<Engine> prepare(const model::Tables& cascade) const override {
    return std::make_unique<CpuEngine>(cascade, threads());
  }

  [[nodiscard]] Frame load(const Frame& frame) const override { return grey_on_host(frame, threads()); }

  [[nodiscard]] std::vector<Frame> draw(const kernels::GreyPlane& source,
                                        std::span<const kernels::View> views) const override {
    std::vector<Frame> frames(views.size());
    threads().for_each(static_cast<int>(views.size()), [&](int i) {
      frames[i] = make_frame(views[i].width, views[i].height, [&](const auto& plane, std::int64_t pixels) {
        const int tasks = threads_worth_waking(pixels, kPixelsDrawnPerThread, threads());
        threads().share_rows(0, plane.height, tasks, [&](int top, int bottom) {
          for (int y = top; y < bottom; ++y) simd::draw_view_row(source, views[i], y, plane.row(y));
        });
      });
    });
    return frames;
  }
};

}  // namespace

std::unique_ptr<Device> open_cpu(const Threads& threads) { return std::make_unique<CpuDevice>(threads); }

Frame grey_on_host(const Frame& frame, const Threads& threads) {
  const kernels::Pixels& image = frame.pixels;
  if (image.is_grey_plane() && image.width >= simd::kMinRowBytes) return frame;
  return make_frame(image.width, image.height, [&](const auto& grey, std::int64_t pixels) {
    const int tasks = threads_worth_waking(pixels, kPixelsConvertedPerThread, threads);
    threads.share_rows(0, image.height, tasks,
                       [&](int top, int bottom) { convert_rows(image, top, bottom, grey); });
  });
}

void convert_rows(const kernels::Pixels& image, int top, int bottom,
                  const kernels::Plane<std::uint8_t>& grey) {
  if (!simd::convert_to_grey(image, top, bottom, grey)) throw_invalid_samples();
}

std::string cpu_instruction_set() { return simd::best_kernels().instruction_set; }

}  // namespace haar
