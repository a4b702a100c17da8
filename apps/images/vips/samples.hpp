#pragma once

#include <vips/vips8>

namespace haar::apps {

/// What an image in memory shows, as upright 8-bit grey or RGB: the same image if it is that already.
/// With `has_alpha`, a channel after the colours is alpha, and what is fully transparent becomes black.
vips::VImage normalised(vips::VImage image, bool has_alpha);

}  // namespace haar::apps
