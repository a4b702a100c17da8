#include "apps/haarcam/camera.hpp"

#include <unistd.h>

#include <format>
#include <tuple>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

constexpr Size kUsualSize = {640, 480};
constexpr int kFullRate = 30;

// The driver takes the size and rate nearest to those asked for.
std::unique_ptr<Input> open_as(const Source& source, Size size, const char* encoding) {
  Dictionary options = {{"video_size", std::format("{}x{}", size.width, size.height)},
                        {"framerate", std::to_string(kFullRate)}};
  if (encoding) options.set("input_format", encoding);
  return std::make_unique<Input>(source, true, std::move(options), av_find_input_format("v4l2"));
}

// What it gives of what was asked for: pixels first, and then frames a second.
std::tuple<int, double> yield_of(const Input& input, Size size) {
  const AVStream& stream = input.picture();
  return {std::min(stream.codecpar->width * stream.codecpar->height, size.width * size.height),
          std::min<double>(std::round(av_q2d(stream.avg_frame_rate)), kFullRate)};
}

}  // namespace

std::unique_ptr<Input> open_camera(const Source& source, std::optional<Size> size) {
  const std::string device = source.path;
  if (access(device.c_str(), F_OK) != 0) {
    throw Failure("there is no {}; plug in a camera, or name another or a video file", device);
  }
  if (access(device.c_str(), R_OK | W_OK) != 0) {
    throw Failure("no permission to use {}; it usually needs the group 'video'", device);
  }
  const Size wanted = size.value_or(kUsualSize);
  std::unique_ptr<Input> input = open_as(source, wanted, nullptr);
  const auto raw_yield = yield_of(*input, wanted);
  if (raw_yield == std::tuple(wanted.width * wanted.height, kFullRate)) return input;

  // USB has no room for large frames at the full rate unless they are compressed.
  input.reset();
  try {
    input = open_as(source, wanted, "mjpeg");
    if (yield_of(*input, wanted) > raw_yield) return input;
    input.reset();
  } catch (const Failure&) {
    input.reset();  // It has no Motion JPEG.
  }
  return open_as(source, wanted, nullptr);
}

}  // namespace haar::apps
