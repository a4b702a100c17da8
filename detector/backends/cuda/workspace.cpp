#include "detector/backends/cuda/workspace.hpp"

#include <algorithm>

namespace haar::gpu {
namespace {

namespace cuda = kernels::cuda;

constexpr std::size_t kLeastCandidateCapacity = 16'384;

void record(const Event& event, cudaStream_t stream) {
  check(cudaEventRecord(event.get(), stream), "ordering the work");
}
void wait_for(const Event& event, cudaStream_t stream) {
  check(cudaStreamWaitEvent(stream, event.get(), 0), "ordering the work");
}

}  // namespace

Workspace::Workspace() {
  make_room_for(0);
  host_counters_.reserve(1);
  parcels_.reserve(cuda::kMostParcels);
  check(cudaMemsetAsync(counters_.reserve(1), 0, sizeof(cuda::FrameCounters), own_stream()),
        "clearing the counters");
  check(cudaStreamSynchronize(own_stream()), "clearing the counters");
}

Workspace::~Workspace() {
  static_cast<void>(cudaEventSynchronize(done_.get()));
  // A start that failed midway recorded no event.
  for (const Band& band : bands_) static_cast<void>(cudaStreamSynchronize(band.stream.get()));
}

void Workspace::start(const DeviceCascade& cascade, const Frame& frame, Levels levels, const Threads& threads,
                      bool may_overlap, bool runs_alone) {
  cascade_ = &cascade;
  grey_.begin(frame);
  // Bands run side by side, so they cannot share planes in device memory.
  if (grey_.needs_upload() && frame.pixels.width * frame.pixels.height >= cuda::kLeastPixelsForBands &&
      cascade.workload().plan.planes_in_shared_memory) {
    start_in_bands(levels, threads, runs_alone);
    return;
  }
  cudaStream_t stream = own_stream();
  if (frame.memory == Memory::device && may_overlap) {
    record(callers_work_, static_cast<cudaStream_t>(frame.stream));
    wait_for(callers_work_, stream);
  } else if (frame.memory == Memory::device) {
    stream = static_cast<cudaStream_t>(frame.stream);
  }
  grey_.fill(threads, counters_.data(), stream);
  plan(levels, std::array{grey_.plane().height}, runs_alone);
  enqueue_scan(0, stream);
  enqueue_ending(stream);
}

void Workspace::start_in_bands(Levels levels, const Threads& threads, bool runs_alone) {
  std::array<int, cuda::kBandEnds.size()> ends{};
  std::ranges::transform(cuda::kBandEnds, ends.begin(),
                         [&](double share) { return static_cast<int>(share * grey_.plane().height); });
  plan(levels, ends, runs_alone);
  grey_.prepare_bands(ends, threads, [&](int i) {
    const Band& band = bands_[i];
    cudaStream_t stream = band.stream.get();
    if (i > 0) wait_for(bands_[i - 1].uploaded, stream);
    grey_.upload(ends, i, stream);
    record(band.uploaded, stream);
    enqueue_scan(i, stream);
    if (i > 0) wait_for(bands_[i - 1].scanned, stream);
    record(band.scanned, stream);
  });
  enqueue_ending(own_stream());
}

bool Workspace::ready() const { return cudaEventQuery(done_.get()) != cudaErrorNotReady; }

std::vector<kernels::Hit> Workspace::finish() {
  const auto before = OwnKernel::Clock::now();
  cuda::FrameCounters counters = wait();
  cascade_->note_wait(OwnKernel::Clock::now() - before);
  if (counters.has_invalid_samples) throw_invalid_samples();
  while (counters.candidates > candidates_.capacity()) {
    make_room_for(counters.candidates);
    for (int band = 0; band < std::ssize(bands_); ++band) enqueue_scan(band, own_stream());
    enqueue_ending(own_stream());
    counters = wait();
  }
  std::vector<kernels::Hit> hits(host_hits_.data(), host_hits_.data() + counters.hits);
  make_room_for(counters.candidates);  // Lets go of what an earlier flood of hits took.
  return hits;
}

void Workspace::make_room_for(std::size_t candidates) {
  candidates_.reserve(std::max(candidates, kLeastCandidateCapacity));
  host_hits_.reserve(candidates_.capacity());
}

void Workspace::plan(Levels levels, std::span<const int> band_ends, bool runs_alone) {
  const Workload& workload = cascade_->workload();
  schedule_ =
      make_schedule({grey_.plane().width, grey_.plane().height}, levels, workload, band_ends, runs_alone);
  rows_.reserve(schedule_.tile_count * cuda::kMostTileRows);
  if (workload.plan.planes_in_shared_memory) return;
  planes_.reserve(static_cast<std::size_t>(workload.plan.plane_words()) * schedule_.most_tiles);
}

cuda::ScanJob Workspace::job() const {
  return {
      .cascade = cascade_->textures(),
      .plan = cascade_->workload().plan,
      .image = grey_.plane(),
      .output = {counters_.data(), candidates_.data(), candidates_.capacity(), parcels_.data(), rows_.data()},
      .nodes_before_hand_over = schedule_.nodes_before_hand_over};
}

void Workspace::enqueue_scan(int band, cudaStream_t stream) const {
  for (const TileRange& range : schedule_.launches) {
    if (range.band != band) continue;
    cuda::ScanLaunch launch{.job = job(),
                            .planes = planes_.data(),
                            .first_tile = range.first_tile,
                            .tile_count = range.tile_count,
                            .level_count = range.level_count,
                            .levels = {}};
    std::copy_n(schedule_.levels.begin() + range.first_level, range.level_count, launch.levels.begin());
    cascade_->enqueue(launch, stream);
  }
}

void Workspace::enqueue_ending(cudaStream_t stream) const {
  const cuda::ScanJob whole = job();
  if (whole.nodes_before_hand_over != cuda::kNoHandOver) {
    const int blocks = cuda::kMostBlocksPerProcessor * cascade_->workload().processors;
    check(cuda::launch_parcels(whole, blocks, stream), "starting the scan");
  }
  check(cuda::launch_publish(whole.output, {host_counters_.data(), host_hits_.data()}, stream),
        "collecting the hits");
  record(done_, stream);
}

cuda::FrameCounters Workspace::wait() const {
  check(cudaEventSynchronize(done_.get()), "scanning");
  return *host_counters_.data();
}

}  // namespace haar::gpu
