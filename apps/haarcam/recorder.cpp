#include "apps/haarcam/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgcodecs.hpp>
#include <vector>

#include "apps/common/text.hpp"
#include "apps/haarcam/images.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

// For the frames that the encoder holds back, and the index.
constexpr std::uintmax_t kSpareBytes = 16 << 20;

int codec_for(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".avi") return cv::VideoWriter::fourcc('M', 'J', 'P', 'G');
  if (extension == ".mp4" || extension == ".mov" || extension == ".mkv") {
    return cv::VideoWriter::fourcc('a', 'v', 'c', '1');
  }
  throw Failure("-o {}: name a .mp4, .mov, .mkv or .avi file", path.string());
}

// Reads the packets without decoding them.
std::int64_t count_frames(const fs::path& path) {
  cv::VideoCapture video(path, cv::CAP_FFMPEG, {cv::CAP_PROP_FORMAT, -1});
  std::int64_t frames = 0;
  while (video.grab()) ++frames;
  return frames;
}

}  // namespace

Recorder::Recorder(const fs::path& path, double frame_rate)
    : path_(path), codec_(codec_for(path)), frame_rate_(frame_rate), draft_(path) {}

void Recorder::add(const cv::Mat& image) {
  if (fs::space(draft_.path()).available < kSpareBytes) throw WriteFailure(path_, "the disk is nearly full");
  if (frames_ == 0) {
    size_ = image.size();
    if (!video_.open(draft_.path(), cv::CAP_FFMPEG, codec_, frame_rate_, size_)) {
      throw WriteFailure(path_, "FFmpeg cannot encode this kind of video here; try an .avi file");
    }
  }
  video_.write(resized(image, size_));
  ++frames_;
}

void Recorder::add_at(const cv::Mat& image, double seconds) {
  // A gap of over half a second, as for a pause, is cut down to that.
  const std::int64_t due = std::llround(seconds * frame_rate_) + 1 - frames_left_out_ - frames_;
  const std::int64_t copies = std::clamp<std::int64_t>(due, 1, std::ceil(frame_rate_ / 2));
  frames_left_out_ += std::max<std::int64_t>(0, due - copies);
  for (std::int64_t copy = 0; copy < copies; ++copy) add(image);
}

void Recorder::finish() {
  if (frames_ == 0) return;
  video_.release();
  // OpenCV reports no error in writing.
  if (count_frames(draft_.path()) < frames_)
    throw WriteFailure(path_, "frames were lost; the disk may be full");
  draft_.keep();
}

std::string save_snapshot(const cv::Mat& image) {
  std::vector<std::uint8_t> png;
  cv::imencode(".png", image, png);
  for (int number = 1;; ++number) {
    std::string name = fmt::format("haarcam-{:03}.png", number);
    if (fs::exists(name)) continue;
    write_whole_file(name, std::string(png.begin(), png.end()));
    return name;
  }
}

}  // namespace haar::apps
