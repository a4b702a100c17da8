#include "detector/cpu/cpu_engine.hpp"

#include <chrono>
#include <future>
#include <haardetect/detector.hpp>

#include "detector/cpu/grey.hpp"
#include "kernels/scalar/reference.hpp"

namespace haar {
namespace {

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

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(const model::Tables& cascade) : cascade_(&cascade) {}

  [[nodiscard]] std::vector<kernels::Hit> scan(const Frame& frame) const override {
    const kernels::Pixels& image = frame.pixels;
    std::vector<std::uint8_t> memory(static_cast<std::size_t>(image.width) * image.height);
    const kernels::Plane<std::uint8_t> grey{memory.data(), image.width, image.height, image.width};
    convert_to_grey(image, 0, image.height, grey);
    return kernels::scalar::find_hits(*cascade_, grey.as_const(), frame.levels);
  }

  [[nodiscard]] std::unique_ptr<Scan> start(const Frame& frame) const override {
    return std::make_unique<BackgroundScan>(*this, frame);
  }

 private:
  const model::Tables* cascade_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const model::Tables& cascade, const Threads& /*threads*/) {
  return std::make_unique<CpuEngine>(cascade);
}

std::string cpu_instruction_set() { return "scalar"; }

}  // namespace haar
