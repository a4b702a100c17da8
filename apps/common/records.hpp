// Every line of results that the programs print.
#pragma once

#include <cstdint>
#include <haardetect/detector.hpp>
#include <span>
#include <string>
#include <vector>

#include "apps/common/options.hpp"

namespace haar::apps {

struct PhotoRecord {
  std::string file;
  Size size = {};
  std::vector<Detection> detections = {};
  std::string error = {};  ///< Why it failed, if it did.
};

struct PhotoStyle {
  Format format = Format::text;
  bool center = false;
  bool with_path = false;
};

/// What comes before the first photo's lines.
std::string header_line(Format format);
std::string photo_lines(const PhotoRecord& photo, const PhotoStyle& style);

/// A video frame's JSON line; `ids` has the number of each detection's face, if it has one yet.
std::string frame_line(std::int64_t frame, double seconds, std::span<const Detection> detections,
                       std::span<const std::optional<int>> ids);

}  // namespace haar::apps
