#include "detector/track/nearby.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <iterator>

namespace haar::track {
namespace {

// The room on each side of a spot, in its sizes: for motion, and for the larger raw hits alone.
constexpr double kRoomToMove = 0.75;
constexpr double kRoomToStand = 0.5;
// The raw hits of one object are up to this many times larger or smaller than its box.
constexpr double kSizeRange = 1.5;
// Whether a faint face passes depends on where the grid of windows falls. So one that is missed is sought
// again, on a grid that is shifted by this share of its size.
constexpr int kAttemptsForAFace = 3;
constexpr double kGridShift = 0.03;

std::ptrdiff_t packed_pixel_bytes(const ImageView& image) {
  // In the order of the enumerations.
  constexpr std::array<std::ptrdiff_t, 6> kChannelCounts = {1, 2, 3, 4, 3, 4};
  constexpr std::array<std::ptrdiff_t, 4> kSampleBytes = {1, 2, 4, 8};
  return kChannelCounts.at(static_cast<std::size_t>(image.channels)) *
         kSampleBytes.at(static_cast<std::size_t>(image.sample));
}

void shift(Finding& finding, int x, int y) {
  finding.box.x += x;
  finding.box.y += y;
  for (Finding& part : finding.parts) shift(part, x, y);
}

}  // namespace

Nearby::Nearby(const Search& search, const ImageView& image, const Options& options)
    : search_(&search), image_(image), options_(options.in_pixels({image.width, image.height})) {
  image_.pixel_stride = image.pixel_stride.value_or(packed_pixel_bytes(image));
  image_.row_stride = image.row_stride.value_or(std::abs(*image_.pixel_stride) * image.width);
}

std::vector<Finding> Nearby::find(std::span<const Trail> trails) const {
  std::vector<Finding> all;
  for (const Trail& trail : trails) {
    std::ranges::move(find_around(trail.spot(), trail.has_id() ? kAttemptsForAFace : 1),
                      std::back_inserter(all));
  }
  // Areas overlap, and the one that holds all of an object gives it the most neighbours.
  std::ranges::stable_sort(all, std::greater(), &Finding::neighbors);
  std::vector<Finding> distinct;
  for (Finding& finding : all) {
    const auto is_same = [&](const Finding& kept) {
      return Spot::of(kept.box).overlaps(Spot::of(finding.box));
    };
    if (std::ranges::none_of(distinct, is_same)) distinct.push_back(std::move(finding));
  }
  return distinct;
}

std::vector<Finding> Nearby::find_around(const Spot& spot, int attempts) const {
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Box area = area_around(spot, kRoomToMove + attempt * kGridShift);
    std::vector<Finding> found = search_->find(view_of(area), options_for(spot));
    for (Finding& finding : found) shift(finding, area.x, area.y);
    if (!found.empty()) return found;
  }
  return {};
}

bool Nearby::is_in_mirror_too(const Spot& spot) const {
  const Box area = area_around(spot, kRoomToStand);
  ImageView mirror = view_of({area.x + area.width - 1, area.y, area.width, area.height});
  mirror.pixel_stride = -*mirror.pixel_stride;
  const Spot reflected{area.x + area.width - spot.x, spot.y - area.y, spot.width, spot.height};
  return std::ranges::any_of(search_->find(mirror, options_for(spot)),
                             [&](const Finding& one) { return Spot::of(one.box).overlaps(reflected); });
}

Box Nearby::area_around(const Spot& spot, double margin) const {
  const double room = 2 * margin * std::max(spot.width, spot.height);
  const Box box = Spot{spot.x, spot.y, spot.width + room, spot.height + room}.box();
  const int left = std::clamp(box.x, 0, image_.width);
  const int top = std::clamp(box.y, 0, image_.height);
  return {left, top, std::clamp(box.x + box.width, left, image_.width) - left,
          std::clamp(box.y + box.height, top, image_.height) - top};
}

ImageView Nearby::view_of(const Box& area) const {
  ImageView view = image_;
  view.data = static_cast<const std::byte*>(image_.data) + area.y * *image_.row_stride +
              area.x * *image_.pixel_stride;
  view.width = area.width;
  view.height = area.height;
  return view;
}

Options Nearby::options_for(const Spot& spot) const {
  const bool has_maximum = options_.max_size.width != 0 && options_.max_size.height != 0;
  const Size most = has_maximum ? options_.max_size : Size{kMaxImageSide, kMaxImageSide};
  const auto allowed = [&](double factor) {
    const auto side = [&](double length, int lowest, int highest) {
      return std::min(std::max(static_cast<int>(length * factor), lowest), highest);
    };
    return Size{side(spot.width, options_.min_size.width, most.width),
                side(spot.height, options_.min_size.height, most.height)};
  };
  Options options = options_;
  options.min_size = allowed(1 / kSizeRange);
  options.max_size = allowed(kSizeRange);
  return options;
}

}  // namespace haar::track
