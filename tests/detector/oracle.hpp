// The answers of a live cv::CascadeClassifier.
#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "tests/support/backends.hpp"

namespace haar::test {

struct Question {
  cv::Mat image;
  Options options;
  Answer expected = {};
};

// What one detector is asked, in order.
struct Trial {
  std::string name;
  std::filesystem::path file;
  std::shared_ptr<const model::Tables> cascade;
  std::vector<Question> questions = {};
};

[[nodiscard]] std::vector<Detection> to_detections(const std::vector<cv::Rect>& boxes,
                                                   const std::vector<int>& neighbors,
                                                   const std::vector<double>& scores);

// Fills in what each question expects, and sets its options to OpenCV's order and leniency.
[[nodiscard]] std::vector<Trial> answered_by_opencv(std::vector<Trial> trials);

}  // namespace haar::test
