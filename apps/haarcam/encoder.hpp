#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "apps/haarcam/frame.hpp"
#include "apps/haarcam/scaler.hpp"

namespace haar::apps {

struct EncoderSettings {
  bool is_motion_jpeg = false;  ///< Otherwise H.264.
  int quality = 0;              ///< From 1 to 100.
  int threads = 0;
};

/// Turns BGR pictures into packets, each of which lasts until the next. Errors are `Failure`s.
class Encoder {
 public:
  /// `size` and `first`, the frame that it was made from, set the video's size, rate and colours.
  Encoder(const EncoderSettings& settings, cv::Size size, const Frame& first);

  /// The packets that are ready. `time` is in microseconds. A picture of another size is fitted in.
  std::vector<PacketPtr> encode(const cv::Mat& image, std::int64_t time);
  std::vector<PacketPtr> finish();

  [[nodiscard]] const AVCodecContext& context() const { return *context_; }

 private:
  void paint(const cv::Mat& image);
  std::vector<PacketPtr> send(const AVFrame* frame);

  CodecPtr context_;
  FramePtr canvas_;
  FramePtr converted_;
  Scaler scaler_;
  PacketPtr held_;  // Its duration is known once the next has come.
  std::int64_t latest_tick_ = -1;
  std::int64_t usual_duration_ = 1;
};

}  // namespace haar::apps
