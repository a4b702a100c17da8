#pragma once

#include <cstdint>
#include <haardetect/geometry.hpp>
#include <memory>
#include <optional>

#include "apps/haarcam/decoder.hpp"
#include "apps/haarcam/frame.hpp"
#include "apps/haarcam/input.hpp"
#include "apps/haarcam/timeline.hpp"

namespace haar::apps {

struct CaptureSettings {
  std::optional<Size> camera_size;
  bool is_live = false;  ///< Whatever the source looks like.
  bool wants_sound = false;
  double reconnect_seconds = 0;
  DecoderSettings decoder;
};

/// A camera, video file, pipe or stream as frames and sound. Errors are `Failure`s that do not name it.
class Capture {
 public:
  Capture(Source source, CaptureSettings settings);

  /// Waits for what comes next. Gives nothing at the end; throws after the last frame of a source that
  /// broke off, and if a live one does not come back.
  std::optional<Delivery> read();
  /// Goes on at that many seconds from the first frame, if it can.
  void seek(double seconds);

  [[nodiscard]] bool is_live() const { return facts_->is_live; }

 private:
  void connect();
  std::optional<Frame> next_frame();
  std::int64_t time_of(const AVFrame& picture);
  void pass_on(PacketPtr packet, Delivery& delivery);
  /// True if it goes on, through a new connection.
  bool outlives_end();
  void reconnect(const std::string& cause);

  Source source_;
  CaptureSettings settings_;
  std::unique_ptr<Input> input_;
  std::optional<Decoder> decoder_;
  std::shared_ptr<const SourceFacts> facts_;
  Timeline timeline_;
  bool has_read_all_ = false;
  bool has_warned_ = false;
  bool has_frame_since_connecting_ = false;
  Stopwatch since_break_;
  Stopwatch since_first_frame_;

  std::int64_t number_ = 0;  // Of the next frame.
  std::optional<std::int64_t> first_time_;
  std::optional<std::int64_t> latest_time_;
  std::optional<std::int64_t> sought_time_;
};

}  // namespace haar::apps
