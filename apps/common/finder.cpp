#include "apps/common/finder.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <haardetect/equalize.hpp>
#include <haardetect/error.hpp>
#include <iterator>
#include <utility>

#include "apps/common/turned_box.hpp"

namespace haar::apps {
namespace {

std::vector<Cascade> load_all(const std::vector<std::string>& names) {
  std::vector<Cascade> cascades;
  std::ranges::transform(names, std::back_inserter(cascades), &Cascade::load);
  return cascades;
}

// Rounded inwards, so that the boxes keep within the limits when they are enlarged again.
Options with_limits_reduced(Options options, double zoom) {
  for (int Size::* const side : {&Size::width, &Size::height}) {
    int& least = options.min_size.*side;
    int& most = options.max_size.*side;
    least = static_cast<int>(std::ceil(least * zoom));
    if (most != 0) most = std::max({1, least, static_cast<int>(most * zoom)});
  }
  return options;
}

}  // namespace

Finder::Finder(SearchOptions options)
    : options_(std::move(options)),
      plan_{load_all(options_.cascades), options_.angles, options_.mirror, options_.thorough,
            load_all(options_.within)},
      search_(plan_, options_.settings) {
  try {
    std::uint8_t pixel = 0;
    std::ignore = find({&pixel, 1, 1});
  } catch (const ArgumentError& error) {
    // The library's min_size is our min-size.
    std::string message = error.what();
    std::ranges::replace(message, '_', '-');
    throw ArgumentError(message);
  }
}

std::vector<Finding> Finder::search(const Picture& picture, const Options& options) const {
  if (!options_.equalize) return search_.find(picture.view(), options);
  const std::vector<std::uint8_t> grey = equalized_grey(picture.view());
  return search_.find(ImageView{grey.data(), picture.width, picture.height}, options);
}

std::vector<Finding> Finder::search_reduced(const Picture& picture, Size original, double zoom) const {
  const int min_neighbors = options_.options.min_neighbors;
  Options options = with_limits_reduced(options_.options.in_pixels(original), zoom);
  options.min_neighbors = std::min(min_neighbors, 1);
  std::vector<Finding> found = search(picture, options);

  // Under twice the window's size, a scan tries only every other place. An object that the reduction has
  // brought into that range gathers fewer hits than it would have, so they count double.
  const int sparse_below = 2 * plan_.cascades.front().window().width;
  const auto enlarged = [&](int length) { return static_cast<int>(std::lround(length / zoom)); };
  for (Finding& one : found) {
    const Box box = one.box;
    if (min_neighbors > 0 && box.width < sparse_below && enlarged(box.width) >= sparse_below)
      one.neighbors *= 2;
    one.box = {enlarged(box.x), enlarged(box.y), enlarged(box.width), enlarged(box.height)};
    if (one.angle == 0) one.box = clipped(one.box, original);
  }
  std::erase_if(found, [&](const Finding& one) { return one.neighbors <= min_neighbors; });
  std::ranges::stable_sort(found, std::greater(), &Finding::neighbors);
  return found;
}

double Finder::least_zoom(Size image) const {
  // Parts have no minimum size, and the thorough search is there to find all that it can.
  if (options_.thorough || !options_.within.empty()) return 1;
  const Size least = options_.options.in_pixels(image).min_size;
  const Size window = plan_.cascades.front().window();
  return 1 / std::max({1.0, 1.0 * least.width / window.width, 1.0 * least.height / window.height});
}

std::vector<Finding> Finder::find(const Picture& picture) const {
  return find(picture, {picture.width, picture.height}, 1);
}

std::vector<Finding> Finder::find(const Picture& picture, Size original, double zoom) const {
  std::vector<Finding> found =
      zoom == 1 ? search(picture, options_.options) : search_reduced(picture, original, zoom);
  if (!options_.biggest || found.empty()) return found;
  return {std::ranges::max(found, {}, [](const Finding& one) { return one.box.width * one.box.height; })};
}

Finder Finder::on(Backend backend) const {
  Finder other = *this;
  other.options_.settings.backend = backend;
  other.search_ = Search(plan_, other.options_.settings);
  return other;
}

}  // namespace haar::apps
