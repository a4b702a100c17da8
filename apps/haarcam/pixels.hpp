#pragma once

#include <cstdint>
#include <haardetect/geometry.hpp>
#include <haardetect/image.hpp>
#include <optional>
#include <vector>

#include "apps/haarcam/frame.hpp"
#include "apps/haarcam/scaler.hpp"

namespace haar::apps {

/// Brings a frame that is on the GPU to the host.
void download(Frame& frame);

/// Gives one source's frames upright and in their true shape.
class Pixels {
 public:
  /// With `bounds`, frames are the largest of their shape that fit them.
  Pixels(std::optional<Size> bounds, bool equalize) : bounds_(bounds), equalize_(equalize) {}

  /// What to search: as a rule the decoder's own luma plane, where it lies. It lasts until the frame
  /// changes or the next call.
  ImageView luma(Frame& frame);
  /// A BGR copy of the same size.
  cv::Mat colour(Frame& frame);

 private:
  struct Conversion {
    AVPixelFormat format;
    Scaler scaler = {};
    FramePtr result = {};
  };

  /// Before it is turned upright.
  [[nodiscard]] cv::Size size_for(const Frame& frame) const;
  cv::Mat converted(Frame& frame, Conversion& conversion) const;

  std::optional<Size> bounds_;
  bool equalize_;
  Conversion to_grey_{AV_PIX_FMT_GRAY8};
  Conversion to_colour_{AV_PIX_FMT_BGR24};
  std::vector<std::uint8_t> equalized_;
};

}  // namespace haar::apps
