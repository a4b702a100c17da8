#pragma once

#include <haardetect/detector.hpp>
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

/// In RGB, which may be the same pixels.
Photo in_colour(const Photo& photo);

/// A copy of the detection's box, grown on each side by `margin` times its size as far as the photo goes.
Photo crop(const Photo& photo, const Detection& detection, double margin);

}  // namespace haar::apps
