// The two heavy jobs of training, on the CPU or on a GPU. Both give the same answers, bit for bit.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "detector/backends/device.hpp"
#include "kernels/train/arithmetic.hpp"
#include "trainer/crew.hpp"
#include "trainer/mosaic.hpp"

namespace haar::trainer {

inline constexpr int kMosaicsAtOnce = 16;

// What a `use_` function is given must stay alive and unchanged until its next call.
class Workbench {
 public:
  explicit Workbench(std::unique_ptr<Device> device) : device_(std::move(device)) {}
  virtual ~Workbench() = default;
  [[nodiscard]] Backend backend() const { return device_->backend(); }

  virtual void use_photos(std::span<const std::uint8_t> pixels) = 0;
  void use_cascade(const model::Tables& cascade);
  // The hits, in any order. Calls with different slots, below `kMosaicsAtOnce`, may run side by side.
  [[nodiscard]] virtual Hits scan(const Mosaic& mosaic, int slot) = 0;

  virtual void use_samples(const kernels::train::SampleRows& rows, int count) = 0;
  virtual void use_picks(const kernels::train::Question& question,
                         std::span<const kernels::train::Pick> picks) = 0;
  [[nodiscard]] virtual std::vector<kernels::train::Split> find_splits(
      std::span<const kernels::train::Probe> probes) = 0;

 protected:
  // Every window of a mosaic that has been drawn, at its own size.
  [[nodiscard]] Hits scan_drawn(const Frame& mosaic) const;

 private:
  std::unique_ptr<Device> device_;
  std::unique_ptr<Engine> engine_;
  Size window_;
};

// For a workbench's device, as the mosaics run side by side already.
[[nodiscard]] const Threads& one_thread();

// The automatic choice is a GPU wherever one can be opened. The crew must outlive the workbench.
[[nodiscard]] std::unique_ptr<Workbench> make_workbench(const Settings& settings, const Crew& crew);

[[nodiscard]] std::unique_ptr<Workbench> make_cpu_workbench(const Crew& crew);
// Throws DeviceError where there is no usable GPU.
[[nodiscard]] std::unique_ptr<Workbench> make_cuda_workbench(int number);

}  // namespace haar::trainer
