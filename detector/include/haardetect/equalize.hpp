#pragma once

#include <haardetect/export.h>

#include <cstdint>
#include <haardetect/image.hpp>
#include <vector>

namespace haar {

/// The grey pixels, row after row, that `cv::cvtColor` and then `cv::equalizeHist` give for an image in host
/// memory.
[[nodiscard]] HAARDETECT_EXPORT std::vector<std::uint8_t> equalized_grey(const ImageView& image);

}  // namespace haar
