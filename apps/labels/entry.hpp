// One photo of a data set, and its pixels.
#pragma once

#include <cstddef>
#include <functional>

#include "apps/images/image_file.hpp"
#include "apps/labels/formats/annotation.hpp"

namespace haar::apps {

struct Entry {
  Annotation annotation;
  Photo held = {};  ///< The pixels, if they are in memory.
};

/// The pixels, upright. A failure names the image, and the line that named it.
Photo open_photo(const Entry& entry);
/// The same, or as little of them as the finder needs.
SearchedPixels open_for(const Finder& finder, const Entry& entry);
/// Fails as `open_photo` does for a file that is no image, without decoding one that is.
void check_header(const Entry& entry);

/// Calls `work` with every index below `count`, on that many threads. Of the failures, it throws the one with
/// the lowest index.
void for_each_index(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

}  // namespace haar::apps
