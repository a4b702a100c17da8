// What scoring and training do to the pixels of photos.
#pragma once

#include "apps/images/photo.hpp"
#include "apps/images/vips/libvips.hpp"

namespace haar::apps {

Size size_of(const Photo& photo);

/// A copy that holds nothing but its pixels.
Photo copy_of(const Picture& picture);

/// Repeats the edge's pixels on every side.
Photo with_rim(const Photo& photo, int rim);

/// Fills an area of a picture from one with the same channels, which repeats and starts at (left, top).
void fill(const Picture& target, const Box& area, const Picture& source, int left = 0, int top = 0);

}  // namespace haar::apps
