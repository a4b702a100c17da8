// What the benchmarks share: their photos and cascades, the check against OpenCV, and the stopwatch.
// Errors are std::runtime_error.
#pragma once

#include <filesystem>
#include <functional>
#include <haardetect/opencv.hpp>
#include <opencv2/objdetect.hpp>
#include <string>
#include <vector>

namespace haar::bench {

// Every image in a folder, as BGR, in the order of their names.
[[nodiscard]] std::vector<cv::Mat> read_photos(const std::filesystem::path& folder);

// The photos in one of these forms, grey unless it says otherwise:
//   grey, bgr   as they are
//   WxH         the largest central part of that shape, resized; 640x480 is the standard "VGA"
//   crops       from each photo, 20 pieces of about 100x100 pixels, no two of one size
[[nodiscard]] std::vector<cv::Mat> in_form(const std::vector<cv::Mat>& photos, const std::string& form);

// The XML files that `name` stands for: itself, all in that folder and the folders of stock cascades in it,
// or the file in `stock_folder` behind a built-in name. "stock" stands for all of those.
[[nodiscard]] std::vector<std::filesystem::path> cascade_files(const std::string& name,
                                                               const std::filesystem::path& stock_folder);

// A stock file's built-in name, or another file's stem.
[[nodiscard]] std::string short_name(const std::filesystem::path& file);

class OpenCvDetector {
 public:
  // Sets OpenCV's thread count for the whole process.
  OpenCvDetector(const std::filesystem::path& file, int threads);

  // Without scores.
  [[nodiscard]] std::vector<Detection> detect(const cv::Mat& image, const Options& options);

 private:
  cv::CascadeClassifier classifier_;
};

// Throws unless both have the same boxes and neighbour counts, in any order.
void require_same(std::vector<Detection> ours, std::vector<Detection> opencvs);

// The median milliseconds of a call that is repeated for `seconds`, and made at least once.
[[nodiscard]] double median_ms(const std::function<void()>& call, double seconds);

}  // namespace haar::bench
