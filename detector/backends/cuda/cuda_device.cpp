#include "detector/backends/cuda/workspace.hpp"
#include "detector/platform/pool.hpp"
#include "kernels/cuda/draw_view.hpp"

namespace haar::gpu {
namespace {

class CudaDevice final : public Device {
 public:
  CudaDevice(int number, const Threads& threads, std::size_t shared_memory_limit)
      : Device(Backend::cuda, threads), number_(number), shared_memory_limit_(shared_memory_limit) {}

  [[nodiscard]] std::unique_ptr<Engine> prepare(const model::Tables& cascade) const override {
    const CurrentDevice current(number_);
    return std::make_unique<CudaEngine>(*this, cascade);
  }

  [[nodiscard]] Frame load(const Frame& frame) const override {
    const CurrentDevice current(number_);
    const std::shared_ptr<Store> store = borrow_store();
    cudaStream_t stream =
        frame.memory == Memory::device ? static_cast<cudaStream_t>(frame.stream) : store->stream.get();
    kernels::cuda::FrameCounters& counters = *store->counters.reserve(1) = {};
    store->grey.begin(frame);
    store->grey.fill(threads(), &counters, stream);
    check(cudaStreamSynchronize(stream), "loading the image");
    if (counters.has_invalid_samples) throw_invalid_samples();
    return {pixels_of(store->grey.plane()), Memory::device, store->stream.get(), store};
  }

  [[nodiscard]] std::vector<Frame> draw(const kernels::GreyPlane& source,
                                        std::span<const kernels::View> views) const override {
    const CurrentDevice current(number_);
    const std::shared_ptr<Store> store = borrow_store();
    std::size_t bytes = 0;
    for (const kernels::View& view : views) bytes += static_cast<std::size_t>(view.width) * view.height;
    std::uint8_t* room = store->views.reserve(bytes);
    std::vector<Frame> frames;
    for (const kernels::View& view : views) {
      const kernels::Plane<std::uint8_t> plane{room, view.width, view.height, view.width};
      check(kernels::cuda::launch_draw_view(source, view, plane, store->stream.get()),
            "starting to draw a view");
      frames.push_back({pixels_of(plane.as_const()), Memory::device, store->stream.get(), store});
      room = plane.row(plane.height);
    }
    return frames;
  }

 private:
  // What owns the frames of one `load` or one `draw`.
  struct Store {
    Stream stream = make_stream();
    GreyBuffer grey;
    HostBuffer<kernels::cuda::FrameCounters> counters;  // Only for their flag, which the GPU sets in place.
    DeviceBuffer<std::uint8_t> views;
  };

  // Only a workspace that finished its scan goes back to the pool.
  class CudaScan final : public Scan {
   public:
    CudaScan(const CudaDevice& device, const DeviceCascade& cascade, const Frame& frame, Levels levels,
             bool may_overlap)
        : device_(&device), in_flight_(device.in_flight_) {
      const CurrentDevice current(device.number_);
      workspace_ = device.workspaces_.borrow();
      workspace_->start(cascade, frame, levels, device.threads(), may_overlap, in_flight_.use_count() == 2);
    }

    [[nodiscard]] bool ready() const override { return workspace_->ready(); }

    [[nodiscard]] Hits finish() override {
      const CurrentDevice current(device_->number_);
      Hits hits = workspace_->finish();
      device_->workspaces_.give_back(std::move(workspace_));
      return hits;
    }

   private:
    const CudaDevice* device_;
    std::shared_ptr<const void> in_flight_;
    std::unique_ptr<Workspace> workspace_;
  };

  class CudaEngine final : public Engine {
   public:
    CudaEngine(const CudaDevice& device, const model::Tables& cascade)
        : device_(&device),
          cascade_(cascade, device.number_, device.shared_memory_limit_, compilation_from_environment()) {}

    [[nodiscard]] Hits scan(const Frame& frame, Levels levels) const override {
      // A caller's own stream is a little quicker, but threads that share one would wait for each other.
      return CudaScan(*device_, cascade_, frame, levels, /*may_overlap=*/device_->workspaces_.made() > 1)
          .finish();
    }

    [[nodiscard]] std::unique_ptr<Scan> start(const Frame& frame, Levels levels) const override {
      return std::make_unique<CudaScan>(*device_, cascade_, frame, levels, /*may_overlap=*/true);
    }

   private:
    const CudaDevice* device_;
    DeviceCascade cascade_;
  };

  [[nodiscard]] std::shared_ptr<Store> borrow_store() const {
    return {stores_.borrow().release(), [this](Store* store) {
              // After an error, work may still be reading the caller's image.
              static_cast<void>(cudaStreamSynchronize(store->stream.get()));
              stores_.give_back(std::unique_ptr<Store>(store));
            }};
  }

  int number_;
  std::size_t shared_memory_limit_;
  std::shared_ptr<const void> in_flight_ =
      std::make_shared<char>();  // Each scan holds a copy, which counts it.
  mutable Pool<Store> stores_;
  mutable Pool<Workspace> workspaces_;
};

}  // namespace
}  // namespace haar::gpu

std::unique_ptr<haar::Device> haar::open_gpu(int number, const Threads& threads,
                                             std::size_t shared_memory_limit) {
  require_cuda();
  const gpu::CurrentDevice exists(number);
  return std::make_unique<gpu::CudaDevice>(number, threads, shared_memory_limit);
}
