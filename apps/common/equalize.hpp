#pragma once

#include <cstdint>
#include <vector>

#include "apps/common/picture.hpp"

namespace haar::apps {

/// The grey pixels that `cv::cvtColor` and then `cv::equalizeHist` give.
std::vector<std::uint8_t> equalized_grey(const Picture& picture);

}  // namespace haar::apps
