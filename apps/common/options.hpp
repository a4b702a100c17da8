#pragma once

#include <cstdint>
#include <haardetect/detector.hpp>
#include <string>
#include <vector>

namespace haar::apps {

enum class Format : std::uint8_t { text, json, csv };

/// What to look for and where to run: the options that both programs take.
struct SearchOptions {
  std::vector<std::string> cascades = {std::string(kDefaultCascade)};
  std::vector<double> angles;
  bool mirror = false;
  bool thorough = false;
  std::vector<std::string> within;
  Options options;
  Settings settings;
  bool equalize = false;
  bool biggest = false;
  /// Whether the pixels searched must be those of `cv::imread`. Otherwise a JPEG's reduced luma will do.
  bool needs_opencv_pixels = true;

  /// Whether results differ in what found them, or have parts, and so need more fields.
  [[nodiscard]] bool has_origins() const {
    return cascades.size() > 1 || !angles.empty() || mirror || !within.empty();
  }
};

}  // namespace haar::apps
