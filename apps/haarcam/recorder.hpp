#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "apps/haarcam/encoder.hpp"

namespace haar::apps {

/// Whether the file is a video that `Recorder` wrote under this name.
bool is_our_recording(const std::filesystem::path& path);

/// Writes a video file. It has its name from the first frame on, and plays wherever the writing stops.
class Recorder {
 public:
  /// The extension chooses the format, and the first frame the size.
  Recorder(std::filesystem::path path, int quality, int threads);

  /// `image` is what to show of the frame.
  void add(const cv::Mat& image, const Frame& frame);
  void add_sound(std::vector<PacketPtr> packets);
  void finish();

 private:
  void start(cv::Size size, const Frame& first);
  void add_sound_stream(AVFormatContext& file, const AVCodecParameters& sound);
  void write_pictures(const std::vector<PacketPtr>& packets);
  void write(AVPacket& packet, const AVStream& stream, AVRational unit);
  void check(int status) const;

  std::filesystem::path path_;
  const char* format_;
  EncoderSettings settings_;
  std::optional<Encoder> encoder_;
  std::shared_ptr<AVFormatContext> file_;  // Null until its header is written.
  AVStream* picture_ = nullptr;
  AVStream* sound_ = nullptr;
  std::vector<PacketPtr> early_sound_;
  std::int64_t start_time_ = 0;
  std::int64_t latest_sound_ = AV_NOPTS_VALUE;
};

}  // namespace haar::apps
