// The library in terms of C++11, for <haardetect/opencv.hpp>. It is no interface for other programs.
#pragma once

#include <haardetect/haardetect.h>

#include <haardetect/detection.hpp>
#include <memory>
#include <string>
#include <vector>

namespace haar {

class Detector;
struct ImageView;

/// A `Detector`, and what its cascade says of itself. Errors are exceptions derived from `Error`.
struct HAARDETECT_EXPORT Bridge {
  static Bridge load(const std::string& name_or_path);
  static Bridge from_memory(const std::string& xml);
  /// The default detector, which the whole program shares.
  static const Bridge& shared();
  static ImageView view_of(const haar_image& image);

  std::vector<Detection> detect(const haar_image& image, const Options& options) const;

  std::shared_ptr<const Detector> detector;
  Size window;
  int stage_count = 0;
  bool is_lbp = false;
};

}  // namespace haar
