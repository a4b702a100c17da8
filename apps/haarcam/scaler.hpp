#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <tuple>

#include "apps/haarcam/ffmpeg.hpp"

struct SwsContext;

namespace haar::apps {

/// A frame with memory for its pixels.
FramePtr new_frame(cv::Size size, AVPixelFormat format);

/// Borrows the pixels of a grey or BGR frame, whose rows have gaps between them.
cv::Mat matrix_of(const AVFrame& frame);

/// Converts between sizes, pixel formats and colour spaces. It prepares anew whenever those change.
class Scaler {
 public:
  /// Fills the pixels of `to`, as its fields describe them.
  void convert(const AVFrame& from, AVFrame& to);

 private:
  using Layout = std::tuple<int, int, int, AVColorSpace, AVColorRange>;

  std::shared_ptr<SwsContext> context_;
  std::pair<Layout, Layout> prepared_for_;
};

}  // namespace haar::apps
