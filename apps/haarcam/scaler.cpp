#include "apps/haarcam/scaler.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

AVPixelFormat format_of(const AVFrame& frame) { return static_cast<AVPixelFormat>(frame.format); }

// Without a stated range, the one that the pixel format implies.
void choose_range(const AVFrame& frame, int& is_full) {
  if (frame.color_range != AVCOL_RANGE_UNSPECIFIED) is_full = frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0;
}

void set_colours(SwsContext* context, const AVFrame& from, const AVFrame& to) {
  int* matrix = nullptr;
  int from_full = 0;
  int to_full = 0;
  int brightness = 0;
  int contrast = 0;
  int saturation = 0;
  sws_getColorspaceDetails(context, &matrix, &from_full, &matrix, &to_full, &brightness, &contrast,
                           &saturation);
  choose_range(from, from_full);
  choose_range(to, to_full);
  sws_setColorspaceDetails(context, sws_getCoefficients(from.colorspace), from_full,
                           sws_getCoefficients(to.colorspace), to_full, brightness, contrast, saturation);
}

}  // namespace

FramePtr new_frame(cv::Size size, AVPixelFormat format) {
  FramePtr frame = new_frame();
  frame->width = size.width;
  frame->height = size.height;
  frame->format = format;
  if (const int status = av_frame_get_buffer(frame.get(), 0); status < 0) {
    throw Failure("there is no room for a frame of {}x{} pixels", size.width, size.height);
  }
  return frame;
}

cv::Mat matrix_of(const AVFrame& frame) {
  return {frame.height, frame.width, frame.format == AV_PIX_FMT_GRAY8 ? CV_8UC1 : CV_8UC3, frame.data[0],
          static_cast<std::size_t>(frame.linesize[0])};
}

void Scaler::convert(const AVFrame& from, AVFrame& to) {
  const auto layout_of = [](const AVFrame& frame) {
    return Layout(frame.width, frame.height, frame.format, frame.colorspace, frame.color_range);
  };
  if (const std::pair layouts(layout_of(from), layout_of(to)); !context_ || layouts != prepared_for_) {
    SwsContext* context = sws_getContext(from.width, from.height, format_of(from), to.width, to.height,
                                         format_of(to), SWS_BICUBIC, nullptr, nullptr, nullptr);
    if (context == nullptr) {
      throw Failure("FFmpeg cannot turn {}x{} {} pixels into {}x{}", from.width, from.height,
                    av_get_pix_fmt_name(format_of(from)), to.width, to.height);
    }
    context_.reset(context, sws_freeContext);
    set_colours(context, from, to);
    prepared_for_ = layouts;
  }
  sws_scale(context_.get(), from.data, from.linesize, 0, from.height, to.data, to.linesize);
}

}  // namespace haar::apps
