#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "detector/backends/cuda/device_cascade.hpp"
#include "detector/backends/cuda/grey_buffer.hpp"
#include "detector/backends/cuda/runtime.hpp"
#include "detector/backends/cuda/schedule.hpp"

namespace haar::gpu {

// The streams and memory for one scan in flight, of any cascade. Once they have grown to fit, a frame
// allocates nothing on the device. Its device must be current, and after an error it must be destroyed.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  // Waits for any work in flight, which may be reading the caller's frame.
  ~Workspace();

  // A device frame waits for what its stream holds so far. It runs on that stream, unless it may overlap
  // with later work there. `runs_alone` says that no other scan is in flight.
  void start(const DeviceCascade& cascade, const Frame& frame, Levels levels, const Threads& threads,
             bool may_overlap, bool runs_alone);
  [[nodiscard]] bool ready() const;
  [[nodiscard]] std::vector<kernels::Hit> finish();

 private:
  struct Band {
    Stream stream = make_stream();
    Event uploaded = make_event();
    Event scanned = make_event();
  };

  void start_in_bands(Levels levels, const Threads& threads, bool runs_alone);
  void make_room_for(std::size_t candidates);
  void plan(Levels levels, std::span<const int> band_ends, bool runs_alone);
  [[nodiscard]] kernels::cuda::ScanJob job() const;
  void enqueue_scan(int band, cudaStream_t stream) const;
  void enqueue_ending(cudaStream_t stream) const;
  [[nodiscard]] kernels::cuda::FrameCounters wait() const;
  [[nodiscard]] cudaStream_t own_stream() const { return bands_.back().stream.get(); }

  const DeviceCascade* cascade_ = nullptr;
  std::array<Band, kernels::cuda::kBandEnds.size()> bands_;
  Event callers_work_ = make_event();
  Event done_ = make_event();

  GreyBuffer grey_;
  Schedule schedule_;

  DeviceBuffer<kernels::cuda::FrameCounters> counters_;
  DeviceBuffer<kernels::cuda::Candidate> candidates_;
  DeviceBuffer<kernels::cuda::Parcel> parcels_;
  DeviceBuffer<kernels::cuda::TileRow> rows_;
  DeviceBuffer<std::uint32_t> planes_;
  HostBuffer<kernels::cuda::FrameCounters> host_counters_;
  HostBuffer<kernels::Hit> host_hits_;
};

}  // namespace haar::gpu
