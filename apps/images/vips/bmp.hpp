// BMP files, which libvips would hand to ImageMagick.
#pragma once

#include <haardetect/geometry.hpp>
#include <string_view>

#include "apps/images/photo.hpp"

namespace haar::apps {

/// From the header alone. Both throw `Failure`.
Size bmp_size(std::string_view file);
Photo decode_bmp(std::string_view file);

}  // namespace haar::apps
