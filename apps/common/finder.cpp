#include "apps/common/finder.hpp"

#include <algorithm>
#include <haardetect/error.hpp>
#include <iterator>
#include <utility>

#include "apps/common/equalize.hpp"

namespace haar::apps {
namespace {

std::vector<Cascade> load_all(const std::vector<std::string>& names) {
  std::vector<Cascade> cascades;
  std::ranges::transform(names, std::back_inserter(cascades), &Cascade::load);
  return cascades;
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

std::vector<Finding> Finder::find(const Picture& picture) const {
  std::vector<std::uint8_t> grey;
  ImageView image = picture.view();
  if (options_.equalize) {
    grey = equalized_grey(picture);
    image = {grey.data(), picture.width, picture.height};
  }
  std::vector<Finding> found = search_.find(image, options_.options);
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
