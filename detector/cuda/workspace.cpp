#include "detector/cuda/workspace.hpp"

#include <algorithm>

#include "detector/arguments.hpp"

namespace haar::gpu {
namespace {

namespace cuda = kernels::cuda;

constexpr std::size_t kFirstCandidateCapacity = 16'384;

}  // namespace

Workspace::Workspace(const DeviceCascade& cascade) : cascade_(&cascade) {
  make_room_for(kFirstCandidateCapacity);
  host_counters_.reserve(1);
  check(cudaMemsetAsync(counters_.reserve(1), 0, sizeof(cuda::FrameCounters), stream_.get()),
        "clearing the counters");
  check(cudaStreamSynchronize(stream_.get()), "clearing the counters");
}

// A start that failed midway recorded no event, so only the whole device can be waited for.
Workspace::~Workspace() {
  if (is_busy_) static_cast<void>(cudaDeviceSynchronize());
}

void Workspace::start(const Frame& frame, const Threads& threads) {
  cudaStream_t stream =
      frame.memory == Memory::device ? static_cast<cudaStream_t>(frame.stream) : stream_.get();
  is_busy_ = true;
  image_ = grey_frame_.load(frame, threads, counters_.data(), stream);
  schedule_ = make_schedule({image_.width, image_.height}, frame.levels, cascade_->workload());
  enqueue_scan(stream);
}

bool Workspace::ready() const { return cudaEventQuery(done_.get()) != cudaErrorNotReady; }

std::vector<kernels::Hit> Workspace::finish() {
  cuda::FrameCounters counters = wait();
  if (counters.has_invalid_samples) throw_invalid_samples();
  while (counters.candidates > candidates_.capacity()) {
    make_room_for(counters.candidates);
    is_busy_ = true;
    enqueue_scan(stream_.get());
    counters = wait();
  }
  return {host_hits_.data(), host_hits_.data() + counters.hits};
}

void Workspace::make_room_for(std::size_t candidates) {
  candidates_.reserve(candidates);
  host_hits_.reserve(candidates_.capacity());
}

void Workspace::enqueue_scan(cudaStream_t stream) {
  const cuda::TilePlan& plan = cascade_->workload().plan;
  const std::size_t plane_words = plan.planes_in_shared_memory ? 0 : plan.plane_words();
  cuda::ScanLaunch launch{};
  launch.cascade = cascade_->textures();
  launch.plan = plan;
  launch.image = image_;
  launch.output = {.counters = counters_.data(),
                   .candidates = candidates_.data(),
                   .capacity = candidates_.capacity(),
                   .row_ends = row_ends_.reserve(schedule_.tile_count * cuda::kMostTileRows)};
  launch.planes = planes_.reserve(plane_words * schedule_.most_tiles);
  for (const TileRange& range : schedule_.launches) {
    launch.first_tile = range.first_tile;
    launch.tile_count = range.tile_count;
    launch.level_count = range.level_count;
    std::copy_n(schedule_.levels.begin() + range.first_level, range.level_count, launch.levels.begin());
    check(cuda::launch_scan(launch, stream), "starting the scan");
  }
  check(cuda::launch_publish(launch.output, {host_counters_.data(), host_hits_.data()}, stream),
        "collecting the hits");
  check(cudaEventRecord(done_.get(), stream), "collecting the hits");
}

cuda::FrameCounters Workspace::wait() {
  check(cudaEventSynchronize(done_.get()), "scanning");
  is_busy_ = false;
  return *host_counters_.data();
}

}  // namespace haar::gpu
