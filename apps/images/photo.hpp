#pragma once

#include <haardetect/search.hpp>
#include <memory>
#include <string>

#include "apps/common/picture.hpp"

namespace haar::apps {

/// An upright grey or RGB picture that owns its pixels. Copies share them.
struct Photo {
  Picture picture;
  std::shared_ptr<void> memory;
  std::string colour_profile = {};  ///< Never applied, only passed on, so that copies look the same.
};

/// All black.
Photo blank_photo(int width, int height, Channels channels);

/// In RGB, which may be the same pixels.
Photo in_colour(const Photo& photo);

/// A copy of the detection's box, grown on each side by `margin` times its size as far as the photo goes.
/// One that leans is turned upright, and is black beyond the photo.
Photo crop(const Photo& photo, const Finding& detection, double margin);

/// The same as a square of `side` pixels. At the photo's edge, an upright square moves inwards and has less
/// margin, so as to stay inside.
Photo square_crop(const Photo& photo, const Finding& detection, double margin, int side);

Photo resized(const Photo& photo, double zoom);

}  // namespace haar::apps
