#pragma once

#include <cstdint>
#include <vector>

#include "detector/cuda/device_cascade.hpp"
#include "detector/cuda/grey_frame.hpp"
#include "detector/cuda/runtime.hpp"
#include "detector/cuda/schedule.hpp"

namespace haar::gpu {

// The stream and memory for one frame in flight. Once they have grown to fit, a frame allocates nothing
// on the device. Its device must be current, and after an error it must be destroyed.
class Workspace {
 public:
  explicit Workspace(const DeviceCascade& cascade);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  // Waits for any work in flight, which may be reading the caller's frame.
  ~Workspace();

  void start(const Frame& frame, const Threads& threads);
  [[nodiscard]] bool ready() const;
  [[nodiscard]] std::vector<kernels::Hit> finish();

 private:
  void make_room_for(std::size_t candidates);
  void enqueue_scan(cudaStream_t stream);
  [[nodiscard]] kernels::cuda::FrameCounters wait();

  const DeviceCascade* cascade_;
  Stream stream_ = make_stream();
  Event done_ = make_event();
  bool is_busy_ = false;

  GreyFrame grey_frame_;
  kernels::GreyPlane image_;
  Schedule schedule_;

  DeviceBuffer<kernels::cuda::FrameCounters> counters_;
  DeviceBuffer<kernels::cuda::Candidate> candidates_;
  DeviceBuffer<kernels::cuda::RowEnd> row_ends_;
  DeviceBuffer<std::uint32_t> planes_;
  HostBuffer<kernels::cuda::FrameCounters> host_counters_;
  HostBuffer<kernels::Hit> host_hits_;
};

}  // namespace haar::gpu
