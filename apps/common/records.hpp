// Every line of results that the programs print.
#pragma once

#include <cstdint>
#include <haardetect/search.hpp>
#include <span>
#include <string>
#include <vector>

#include "apps/common/options.hpp"

namespace haar::apps {

struct PhotoRecord {
  std::string file;
  Size size = {};  ///< Empty if it was not searched.
  std::vector<Finding> detections = {};
  std::string error = {};               ///< Why it failed, if it did.
  std::string marked = {};              ///< The marked picture's file, if one was written.
  std::vector<std::string> crops = {};  ///< The files of the first so many detections.

  void add_error(const std::string& cause) { error += (error.empty() ? "" : "; ") + cause; }
};

struct PhotoStyle {
  Format format = Format::text;
  bool center = false;
  bool with_path = false;
};

/// What comes before the first photo's lines.
std::string header_line(Format format, const SearchOptions& search);
std::string photo_lines(const PhotoRecord& photo, const PhotoStyle& style, const SearchOptions& search);

/// A video frame's JSON line; `ids` has the number of each detection's face, if it has one yet.
std::string frame_line(std::int64_t frame, double seconds, std::span<const Finding> detections,
                       std::span<const std::optional<int>> ids, const SearchOptions& search);

}  // namespace haar::apps
