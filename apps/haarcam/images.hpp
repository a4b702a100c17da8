#pragma once

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "apps/common/picture.hpp"

namespace haar::apps {

/// For a whole BGR image, not a part of one.
inline Picture picture_of(const cv::Mat& image) {
  return {image.data, image.cols, image.rows, Channels::bgr};
}

/// The largest size of that shape within `bounds`.
inline cv::Size fitted(cv::Size shape, cv::Size bounds) {
  const double scale = std::min(1.0 * bounds.width / shape.width, 1.0 * bounds.height / shape.height);
  return {std::max(1, cvRound(shape.width * scale)), std::max(1, cvRound(shape.height * scale))};
}

/// Shares the pixels if they have that size already.
inline cv::Mat resized(const cv::Mat& image, cv::Size size) {
  if (image.size() == size) return image;
  cv::Mat result;
  cv::resize(image, result, size, 0, 0, image.cols >= 2 * size.width ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

}  // namespace haar::apps
