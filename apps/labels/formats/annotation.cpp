#include "apps/labels/formats/annotation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

// With less of its area inside, a box is a mistake, such as corners where sizes belong.
constexpr double kLeastShareInside = 0.25;
// An object that covers this much leaves no background.
constexpr double kCropShare = 0.9;

// Whether `image` could be `frame` resized, to the nearest pixel.
bool same_shape(Size frame, Size image) {
  const double skew = 1.0 * frame.width * image.height - 1.0 * frame.height * image.width;
  return std::abs(skew) <= std::max(frame.width, frame.height);
}

// The size that the boxes' units span.
Size frame_of(const Annotation& annotation, Size image) {
  if (annotation.in_shares) return {1, 1};
  const Size frame = annotation.frame;
  if (frame.width <= 0 || frame.height <= 0 || annotation.boxes.empty()) return image;
  if (same_shape(frame, image)) return frame;
  // Some tools draw on the stored pixels, and others only note their size, so the boxes' meaning is open.
  const bool is_turned = same_shape({frame.height, frame.width}, image);
  throw Failure("{}: the labels are for a photo of {}x{}, but {} is {}x{}{}", annotation.place, frame.width,
                frame.height, annotation.image, image.width, image.height,
                is_turned ? " when upright; if the boxes are for its stored pixels, remove its EXIF "
                            "orientation, and otherwise swap the size in the labels"
                          : "");
}

}  // namespace

Annotation annotation_of_crop(std::string image, std::string place) {
  return {.image = std::move(image),
          .place = std::move(place),
          .boxes = {{.region = {0, 0, 1, 1}}},
          .in_shares = true,
          .has_background = false};
}

double area_of(const Region& region) { return region.width * region.height; }

Region intersection_of(const Region& a, const Region& b) {
  const double left = std::max(a.x, b.x);
  const double top = std::max(a.y, b.y);
  return {left, top, std::max(0.0, std::min(a.x + a.width, b.x + b.width) - left),
          std::max(0.0, std::min(a.y + a.height, b.y + b.height) - top)};
}

Labels labels_of(const Annotation& annotation, Size image) {
  const Size frame = frame_of(annotation, image);
  const double across = 1.0 * image.width / frame.width;
  const double down = 1.0 * image.height / frame.height;
  const Region whole{0, 0, 1.0 * image.width, 1.0 * image.height};
  Labels labels{.has_background = annotation.has_background};
  for (const AnnotatedBox& box : annotation.boxes) {
    const Region region{box.region.x * across, box.region.y * down, box.region.width * across,
                        box.region.height * down};
    if (region.width < 0 || region.height < 0) throw Failure("{}: the box has a negative size", box.place);
    if (region.width < 1 || region.height < 1) continue;  // A stray click of the mouse.
    const Region inside = intersection_of(region, whole);
    if (!box.ignored && area_of(inside) < kLeastShareInside * area_of(region)) {
      throw Failure("{}: the box of {:g}x{:g} at {:g},{:g} lies mostly outside {}, which is {}x{}", box.place,
                    region.width, region.height, region.x, region.y, annotation.image, image.width,
                    image.height);
    }
    std::vector<Region>& regions = box.ignored ? labels.ignored : labels.objects;
    if (area_of(inside) > 0 && std::ranges::count(regions, inside) == 0) regions.push_back(inside);
    if (!box.ignored && area_of(inside) >= kCropShare * area_of(whole)) labels.has_background = false;
  }
  return labels;
}

}  // namespace haar::apps
