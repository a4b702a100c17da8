#include "detector/search/passes.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "detector/pipeline/batch.hpp"
#include "detector/search/view.hpp"

namespace haar::search {
namespace {

constexpr std::int64_t kMostPixelsAtOnce = std::int64_t{128} << 20;
constexpr std::size_t kMostViewsAtOnce = 256;
// Each has a workspace on the GPU, and more than these would only queue there.
constexpr std::size_t kGpuScansInFlight = 16;

// Passes whose views are in memory together. Those that share a view share its pixels.
struct Wave {
  std::vector<kernels::Warp> views;
  std::vector<std::size_t> view_of_pass;
};

// Takes one pass at least.
Wave first_wave(std::span<const Pass> passes) {
  Wave wave;
  std::int64_t pixels = 0;
  for (const Pass& pass : passes) {
    const std::size_t place = std::ranges::find(wave.views, pass.view) - wave.views.begin();
    if (place == wave.views.size()) {
      pixels += std::int64_t{pass.view.width} * pass.view.height;
      if (place > 0 && (pixels > kMostPixelsAtOnce || place == kMostViewsAtOnce)) break;
      wave.views.push_back(pass.view);
    }
    wave.view_of_pass.push_back(place);
  }
  return wave;
}

std::vector<std::vector<Detection>> run_wave(Canvas& canvas, const Wave& wave, std::span<const Pass> passes,
                                             const Options& options) {
  const std::vector<ImageView> images = canvas.draw(wave.views, passes.front().scanner->threads());
  std::vector<const Scanner*> scanners;
  std::vector<Request> requests;
  for (const std::size_t view : wave.view_of_pass) {
    scanners.push_back(passes[scanners.size()].scanner);
    requests.emplace_back(images[view], options, scanners.back()->cascade().window());
  }
  std::vector<std::vector<Detection>> found = run_batch(scanners, requests, kGpuScansInFlight);
  canvas.wait();
  return found;
}

}  // namespace

std::vector<std::vector<Detection>> run_passes(Canvas& canvas, std::span<const Pass> passes,
                                               const Options& options) {
  std::vector<std::vector<Detection>> found;
  while (found.size() < passes.size()) {
    const std::span<const Pass> rest = passes.subspan(found.size());
    std::ranges::move(run_wave(canvas, first_wave(rest), rest, options), std::back_inserter(found));
  }
  for (std::size_t i = 0; i < passes.size(); ++i) {
    for (Detection& detection : found[i]) detection.box = box_in_image(detection.box, passes[i].view);
  }
  return found;
}

}  // namespace haar::search
