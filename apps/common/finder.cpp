#include "apps/common/finder.hpp"

#include <algorithm>
#include <haardetect/error.hpp>
#include <utility>

#include "apps/common/equalize.hpp"

namespace haar::apps {

Finder::Finder(SearchOptions search)
    : search_(std::move(search)), detector_(Cascade::load(search_.cascade), search_.settings) {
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

std::vector<Detection> Finder::find(const Picture& picture) const {
  std::vector<std::uint8_t> grey;
  ImageView image = picture.view();
  if (search_.equalize) {
    grey = equalized_grey(picture);
    image = {grey.data(), picture.width, picture.height};
  }
  std::vector<Detection> found = detector_.detect(image, search_.options);
  if (!search_.biggest || found.empty()) return found;
  return {std::ranges::max(found, {}, [](const Detection& one) { return one.box.width * one.box.height; })};
}

Finder Finder::on(Backend backend) const {
  Finder other = *this;
  other.search_.settings.backend = backend;
  other.detector_ = Detector(detector_.cascade(), other.search_.settings);
  return other;
}

}  // namespace haar::apps
