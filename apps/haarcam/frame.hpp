#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "apps/haarcam/ffmpeg.hpp"

namespace haar::apps {

/// What is known of a source once it is open.
struct SourceFacts {
  bool is_live = false;
  bool can_seek = false;
  AVRational frame_rate = {0, 1};  ///< 0 if it is not known.
  ParametersPtr sound;             ///< Null without sound.
};

/// How to stand a stored picture upright: first swap rows and columns, then mirror.
struct Orientation {
  bool transposed = false;
  bool mirrored_across = false;
  bool mirrored_down = false;
};

/// A picture as the decoder gave it.
struct Frame {
  FramePtr picture;
  AVRational pixel_shape = {0, 1};  ///< A pixel's width over its height; 0 if it is not known.
  Orientation orientation;
  std::int64_t number = 0;  ///< Counts from 0 all that the source gave, dropped frames included.
  std::int64_t time = 0;    ///< In microseconds, on the clock of the sound's packets.
  double seconds = 0;       ///< Since the first frame.
  std::shared_ptr<const SourceFacts> source;

  [[nodiscard]] bool is_on_gpu() const { return picture->format == AV_PIX_FMT_CUDA; }
};

/// What a source gave next: some sound, a frame, or both.
struct Delivery {
  std::vector<PacketPtr> sound;
  std::optional<Frame> frame;
};

}  // namespace haar::apps
