#include "tests/support/backends.hpp"

#include <hwy/targets.h>

#include <utility>

#include "detector/api/arguments.hpp"
#include "detector/pipeline/request.hpp"
#include "kernels/pixel_arithmetic.hpp"
#include "kernels/scalar/reference.hpp"
#include "tests/support/images.hpp"

namespace haar::test {
namespace {

Hits reference_hits(const model::Tables& cascade, const Frame& frame, Levels levels) {
  GreyImage grey{frame.pixels.width, frame.pixels.height, {}};
  bool is_valid = true;
  for (int y = 0; y < grey.height; ++y) {
    for (int x = 0; x < grey.width; ++x) grey.pixels.push_back(grey_at(frame.pixels, x, y, is_valid));
  }
  return kernels::scalar::find_hits(cascade, grey.plane(), levels);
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
  variants.push_back({"Cuda", 0, SIZE_MAX});
  variants.push_back({"Cuda64KB", 0, 64 * 1024});
  variants.push_back({"CudaDeviceIntegrals", 0, 0});
  return variants;
}

VariantDetector::VariantDetector(const Variant& variant, std::shared_ptr<const model::Tables> cascade)
    : limits_highway_(variant.highway_targets != 0), cascade_(std::move(cascade)) {
  if (variant.gpu_shared_memory_limit) {
    device_ = open_gpu(0, threads_, *variant.gpu_shared_memory_limit);
  } else if (limits_highway_) {
    hwy::SetSupportedTargetsForTest(variant.highway_targets);
    device_ = open_cpu(threads_);
  }
  if (device_) engine_ = device_->prepare(*cascade_);
}

VariantDetector::~VariantDetector() {
  if (limits_highway_) hwy::SetSupportedTargetsForTest(0);
}

Answer VariantDetector::detect(const ImageView& image, const Options& options) const {
  check_options(options);
  Request request{checked_frame(image), options, {cascade_->window_width, cascade_->window_height}};
  if (request.levels.empty()) return {};
  const Hits hits = engine_ ? engine_->scan(request.frame, request.levels)
                            : reference_hits(*cascade_, request.frame, request.levels);
  std::vector<Detection> groups = request.detections(hits);
  request.options.min_neighbors = 0;
  return {request.detections(hits), std::move(groups)};
}

}  // namespace haar::test
