#include "trainer/workbench.hpp"

#include <array>

namespace haar::trainer {

void Workbench::use_cascade(const model::Tables& cascade) {
  engine_ = device_->prepare(cascade);
  window_ = {cascade.window_width, cascade.window_height};
}

Hits Workbench::scan_drawn(const Frame& mosaic) const {
  const auto [width, height] = mosaic.size();
  const kernels::Level level{.scale = 1,
                             .width = width,
                             .height = height,
                             .step = 1,
                             .columns = width - window_.width + 1,
                             .rows = height - window_.height + 1};
  return engine_->scan(mosaic, std::array{level});
}

const Threads& one_thread() {
  static const Threads threads(1);
  return threads;
}

std::unique_ptr<Workbench> make_workbench(const Settings& settings, const Crew& crew) {
  try {
    if (settings.backend != Backend::cpu) return make_cuda_workbench(settings.device);
  } catch (const DeviceError&) {
    if (settings.backend == Backend::cuda) throw;
  }
  return make_cpu_workbench(crew);
}

}  // namespace haar::trainer
