#include "tests/support/backends.hpp"

#include <hwy/targets.h>

#include <utility>

#include "detector/backends/cpu/cpu_engine.hpp"
#include "detector/backends/gpu.hpp"
#include "detector/pipeline/request.hpp"
#include "kernels/pixel_arithmetic.hpp"
#include "kernels/scalar/reference.hpp"
#include "tests/support/images.hpp"

namespace haar::test {
namespace {

std::vector<kernels::Hit> reference_hits(const model::Tables& cascade, const Frame& frame) {
  GreyImage grey{frame.pixels.width, frame.pixels.height, {}};
  bool is_valid = true;
  for (int y = 0; y < grey.height; ++y) {
    for (int x = 0; x < grey.width; ++x) grey.pixels.push_back(grey_at(frame.pixels, x, y, is_valid));
  }
  return kernels::scalar::find_hits(cascade, grey.plane(), frame.levels);
}

}  // namespace

std::vector<Variant> all_variants() {
  std::vector<Variant> variants(1);
  // The lowest bit is the best target, so each round acts as an older CPU.
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    const std::string name = "Cpu" + cpu_instruction_set();
    if (name != variants.back().name) variants.push_back({name, targets});
  }
  hwy::SetSupportedTargetsForTest(0);
  variants.push_back({"Cuda", 0, GpuChoice().shared_memory_limit});
  variants.push_back({"Cuda64KB", 0, 64 * 1024});
  variants.push_back({"CudaDeviceIntegrals", 0, 0});
  return variants;
}

VariantDetector::VariantDetector(const Variant& variant, std::shared_ptr<const model::Tables> cascade)
    : limits_highway_(variant.highway_targets != 0), cascade_(std::move(cascade)) {
  if (variant.gpu_shared_memory_limit) {
    engine_ =
        make_cuda_engine(*cascade_, threads_, {.shared_memory_limit = *variant.gpu_shared_memory_limit});
  } else if (limits_highway_) {
    hwy::SetSupportedTargetsForTest(variant.highway_targets);
    engine_ = make_cpu_engine(*cascade_, threads_);
  }
}

VariantDetector::~VariantDetector() {
  if (limits_highway_) hwy::SetSupportedTargetsForTest(0);
}

Answer VariantDetector::detect(const ImageView& image, const Options& options) const {
  const Size window{cascade_->window_width, cascade_->window_height};
  const Request request(image, options, window);
  if (!request.has_windows()) return {};
  const std::vector<kernels::Hit> hits =
      engine_ ? engine_->scan(request.frame()) : reference_hits(*cascade_, request.frame());
  Options ungrouped = options;
  ungrouped.min_neighbors = 0;
  return {Request(image, ungrouped, window).detections(hits), request.detections(hits)};
}

}  // namespace haar::test
