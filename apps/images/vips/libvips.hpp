// Starts libvips, and gets a true message out of it.
#pragma once

#include <functional>

#include "apps/images/photo.hpp"

namespace vips {
class VImage;
}

namespace haar::apps {

/// Whether this libvips has an operation, after loading the `module` that may hold it, if one is named.
/// A module waits until it is needed, since it takes longer to load than a photo does to decode.
bool has_operation(const char* operation, const char* module);

/// Runs `work`, and turns a libvips error into a `Failure`. Work that fails is run a second time.
void with_libvips(const std::function<void()>& work);

/// Runs libvips operations that end in one or three channels of bytes.
Photo render(const std::function<vips::VImage()>& operations);

/// Borrows the pixels. It is for use within `with_libvips` or `render`.
vips::VImage image_of(const Photo& photo);

}  // namespace haar::apps
