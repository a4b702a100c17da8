// What haarcam draws on a frame.
#pragma once

#include <haardetect/tracker.hpp>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>

namespace haar::apps {

/// Each face's box and number.
void draw_faces(cv::Mat& image, std::span<const Face> faces);

/// A copy of the image with a bar below it, which holds `status` on the left and `hint` on the right.
cv::Mat with_status_bar(const cv::Mat& image, const std::string& status, const std::string& hint);

struct KeyHelp {
  const char* key;
  const char* action;
};

/// A panel in the top left corner.
void draw_keys(cv::Mat& image, std::span<const KeyHelp> keys);

}  // namespace haar::apps
