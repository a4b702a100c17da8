#include "apps/haartrain/cutouts.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>
#include <vips/vips8>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/images/vips/libvips.hpp"
#include "apps/labels/files.hpp"
#include "apps/labels/pixels.hpp"

namespace haar::apps {
namespace {

using vips::VImage;

constexpr int kLongestSide = 128;
constexpr double kRimShare = 0.25;
constexpr int kOpaque = 255;

// Without its transparent margin, and reduced. Null if nothing shows through it.
VImage visible_part(const std::string& path, const std::string& bytes) {
  VImage image = VImage::new_from_buffer(bytes, "");
  if (!image.has_alpha()) return {};
  image = image.autorot().colourspace(VIPS_INTERPRETATION_sRGB);
  if (image[3].min() == kOpaque) return {};
  VImage rows;
  const VImage columns = (image[3] > 0).project(&rows) > 0;
  if (columns.max() == 0) throw Failure("{}: the whole picture is transparent", path);
  // The first and the last pixel of a line that are set.
  const auto span_of = [](const VImage& line) {
    const auto start = [](const VImage& one) {
      VImage first_in_row;
      std::ignore = one.profile(&first_in_row);
      return static_cast<int>(first_in_row.min());
    };
    return std::pair(start(line), line.width() - start(line.fliphor()));
  };
  const auto [left, right] = span_of(columns);
  const auto [top, bottom] = span_of((rows > 0).rot270());
  return image.crop(left, top, right - left, bottom - top)
      .thumbnail_image(kLongestSide, VImage::option()->set("size", VIPS_SIZE_DOWN))
      .copy_memory();
}

}  // namespace

std::optional<Cutout> Cutout::read(const std::string& path) {
  constexpr std::array kWithAlpha = {".png", ".webp", ".gif", ".tif", ".tiff", ".avif"};
  if (std::ranges::count(kWithAlpha, extension_of(path)) == 0) return std::nullopt;
  const std::string bytes = read_bytes(path);
  VImage image;
  with_libvips([&] { image = visible_part(path, bytes); });
  if (image.is_null()) return std::nullopt;
  Cutout cutout;
  cutout.path_ = path;
  cutout.colours_ = render([&] { return image.extract_band(0, VImage::option()->set("n", 3)); });
  cutout.opacity_ = render([&] { return image[3]; });
  return cutout;
}

Entry Cutout::pasted_on(std::span<const Photo> grounds, std::mt19937_64& random) const {
  const auto [width, height] = size_of(colours_);
  const auto rim = static_cast<int>(kRimShare * std::max(width, height));
  const Picture& ground = grounds[random() % grounds.size()].picture;
  const auto left = static_cast<int>(random() % std::max(1, ground.width - width - 2 * rim));
  const auto top = static_cast<int>(random() % std::max(1, ground.height - height - 2 * rim));

  const Photo pasted = blank_photo(width + 2 * rim, height + 2 * rim, Channels::rgb);
  fill(pasted.picture, {0, 0, pasted.picture.width, pasted.picture.height}, ground, left, top);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int opacity = *opacity_.picture.at(x, y);
      const std::uint8_t* over = colours_.picture.at(x, y);
      std::uint8_t* pixel = pasted.picture.at(x + rim, y + rim);
      for (int i = 0; i < 3; ++i) pixel[i] += (over[i] - pixel[i]) * opacity / kOpaque;
    }
  }
  const Region box{1.0 * rim, 1.0 * rim, 1.0 * width, 1.0 * height};
  return {{.image = path_, .boxes = {{box}}, .has_background = false}, pasted};
}

}  // namespace haar::apps
