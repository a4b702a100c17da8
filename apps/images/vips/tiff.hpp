// What libvips does not tell about a TIFF file, and the one common kind that it does not read.
#pragma once

#include <haardetect/geometry.hpp>
#include <vips/vips8>

namespace haar::apps {

struct TiffFacts {
  bool is_camera_raw = false;
  int page = 0;  ///< The first that is not a thumbnail of another.
  Size size = {};
  bool has_alpha = false;      ///< An extra channel can also be a saved selection, or infrared light.
  bool is_subsampled = false;  ///< YCbCr without JPEG, which needs `read_subsampled_tiff`.
};

/// Both throw `vips::VError`.
TiffFacts survey_tiff(const vips::VSource& source);
vips::VImage read_subsampled_tiff(const vips::VSource& source, int page);

}  // namespace haar::apps
