#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "apps/common/stopwatch.hpp"
#include "apps/haarcam/ffmpeg.hpp"
#include "apps/haarcam/source.hpp"

namespace haar::apps {

/// Call it before any thread starts. It keeps FFmpeg's messages, which can hold passwords, unprinted.
void start_ffmpeg();

/// One connection to a source, which gives its packets. Errors are `Failure`s that do not name the source.
class Input {
 public:
  /// `is_live` says that it is so, whatever it looks like. Without `format`, the content decides.
  Input(const Source& source, bool is_live, Dictionary options = {}, const AVInputFormat* format = nullptr);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() = default;

  /// The next packet of the picture or the sound, with its times in microseconds. Null at the end.
  PacketPtr read();
  /// Once `read` has given null: why it ended early, if it did.
  [[nodiscard]] const std::optional<std::string>& breakage() const { return breakage_; }
  /// Goes to the key frame at or before that time stamp. False if it cannot.
  bool seek(std::int64_t time);

  [[nodiscard]] const AVStream& picture() const { return *picture_; }
  [[nodiscard]] const AVStream* sound() const { return sound_; }
  /// Whether frames come at their own pace, as opposed to waiting for their reader.
  [[nodiscard]] bool is_live() const { return is_live_; }
  /// False for a live stream of bare pictures, whose times are those of their arrival.
  [[nodiscard]] bool has_times() const { return has_times_; }
  /// Whether its time stamps may start again, as in recordings that were joined end to end.
  [[nodiscard]] bool may_restart() const;
  [[nodiscard]] std::optional<std::int64_t> start_time() const;
  /// 0 if it is not known.
  [[nodiscard]] AVRational frame_rate() const;
  [[nodiscard]] AVRational pixel_shape(AVFrame& frame) const;

 private:
  friend void start_ffmpeg();

  void open(const Source& source, Dictionary& options, const AVInputFormat* format);
  [[nodiscard]] bool has_length() const;
  [[nodiscard]] std::optional<std::string> judge_end(int status) const;
  [[nodiscard]] bool lacks_declared_frames() const;
  [[nodiscard]] bool ends_within_a_packet() const;
  [[nodiscard]] bool is_format(std::string_view name) const { return name == context_->iformat->name; }

  Source::Kind kind_;
  Stopwatch waiting_;
  std::atomic<bool> complained_at_end_ = false;
  std::unique_ptr<AVFormatContext, FreeWith<avformat_close_input>> context_;
  AVStream* picture_ = nullptr;
  const AVStream* sound_ = nullptr;
  bool is_live_;
  bool has_times_ = true;
  bool is_latest_packet_cut_ = false;
  std::int64_t picture_end_ = 0;  // In the stream's own unit.
  std::optional<std::string> breakage_;
};

}  // namespace haar::apps
