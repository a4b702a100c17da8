#pragma once

#include "apps/haarcam/ffmpeg.hpp"
#include "apps/haarcam/nvdec.hpp"

namespace haar::apps {

struct DecoderSettings {
  int threads = 1;
  Nvdec gpu;
};

/// How many decoded frames its user may hold at once. A GPU has a fixed number of them.
inline constexpr int kMostFramesHeld = 4;

/// Turns one stream's packets into frames, which stay on the GPU if it decoded them.
class Decoder {
 public:
  Decoder(const AVStream& stream, bool is_live, const DecoderSettings& settings);

  /// Call it only after `receive` gave null. A null packet is the end, and brings out the last frames.
  void send(const AVPacket* packet);
  /// Null if it needs another packet, or has given all.
  FramePtr receive();
  /// Drops the frames under way, for a seek.
  void reset();

  /// Whether a packet or frame was damaged since the last such question.
  bool take_damage() { return std::exchange(is_damaged_, false); }

 private:
  void note(int status);

  CodecPtr context_;
  bool is_damaged_ = false;
};

}  // namespace haar::apps
