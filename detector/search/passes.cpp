#include "detector/search/passes.hpp"

#include <algorithm>

namespace haar::search {
namespace {

using kernels::kViewUnit;

constexpr std::int64_t kMostPixelsAtOnce = std::int64_t{128} << 20;
constexpr std::size_t kMostViewsAtOnce = 256;
// Each has a workspace on the GPU, and more than these would only queue there.
constexpr std::size_t kGpuScansInFlight = 16;

// A view that only cuts a rectangle out of the frame needs no drawing.
std::optional<Frame> as_crop(const kernels::View& view, Frame grey) {
  const std::int64_t x = view.x.origin / kViewUnit;
  const std::int64_t y = view.y.origin / kViewUnit;
  const kernels::GreyPlane all = grey.pixels.as_grey_plane();
  const bool is_shift = view.x == kernels::ViewAxis{x * kViewUnit, kViewUnit, 0} &&
                        view.y == kernels::ViewAxis{y * kViewUnit, 0, kViewUnit};
  if (!is_shift || x < 0 || y < 0 || x + view.width > all.width || y + view.height > all.height) return {};
  grey.pixels = pixels_of({all.row(static_cast<int>(y)) + x, view.width, view.height, all.pitch});
  return grey;
}

// Requests for the first passes, one at least. Those that share a view share its pixels.
std::vector<Request> draw_first(std::span<const Pass> passes, const Device& device, const Frame& grey) {
  std::vector<kernels::View> views;
  const auto place_of = [&](const kernels::View& view) -> std::size_t {
    return std::ranges::find(views, view) - views.begin();
  };
  std::size_t count = 0;
  for (std::int64_t pixels = 0; count < passes.size(); ++count) {
    const kernels::View& view = passes[count].piece.view;
    if (as_crop(view, grey) || place_of(view) < views.size()) continue;
    pixels += std::int64_t{view.width} * view.height;
    if (!views.empty() && (pixels > kMostPixelsAtOnce || views.size() == kMostViewsAtOnce)) break;
    views.push_back(view);
  }
  const std::vector<Frame> drawn = device.draw(grey.pixels.as_grey_plane(), views);
  std::vector<Request> requests;
  for (const Pass& pass : passes.first(count)) {
    const std::optional<Frame> crop = as_crop(pass.piece.view, grey);
    requests.push_back(
        {crop ? *crop : drawn[place_of(pass.piece.view)], pass.options, pass.window, pass.cascade});
  }
  return requests;
}

}  // namespace

void run_passes(const Engines& engines, const Frame& grey, std::span<Pass> passes,
                const Checkpoint& checkpoint) {
  for (auto pass = passes.begin(); pass != passes.end();) {
    const std::vector<Request> requests = draw_first({pass, passes.end()}, *engines.device, grey);
    for (std::vector<Detection>& found : run_overlapped(engines, requests, kGpuScansInFlight, checkpoint)) {
      std::erase_if(found, [&](const Detection& one) { return !pass->piece.owns(one.box); });
      for (Detection& one : found) one.box = box_in_image(one.box, pass->piece);
      (pass++)->found = std::move(found);
    }
  }
}

}  // namespace haar::search
