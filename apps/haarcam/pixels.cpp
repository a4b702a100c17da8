#include "apps/haarcam/pixels.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
}

#include <utility>

#include <haardetect/equalize.hpp>
#include "apps/common/console.hpp"
#include "apps/haarcam/images.hpp"
#include "apps/haarcam/nvdec.hpp"

namespace haar::apps {
namespace {

// Scaling a video to even sides leaves its pixels a hair from square, which is not worth a conversion.
constexpr double kLeastStretch = 1.01;
// A pixel that is said to be wider or taller than this is damage.
constexpr double kMostStretch = 8;

bool has_luma(const AVPixFmtDescriptor& layout) {
  return (layout.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) == 0;
}

// Whether it runs from 16 to 235, as in most video.
bool has_narrow_luma(const AVFrame& picture) {
  return picture.color_range != AVCOL_RANGE_JPEG &&
         has_luma(*av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format)));
}

// The frame's luma, if it has 8 bits of it as they are.
std::optional<ImageView> luma_in_place(const Frame& frame) {
  const AVFrame& picture = *frame.picture;
  const AVPixelFormat format =
      frame.is_on_gpu() ? reinterpret_cast<AVHWFramesContext*>(picture.hw_frames_ctx->data)->sw_format
                        : static_cast<AVPixelFormat>(picture.format);
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  const AVComponentDescriptor& luma = layout.comp[0];
  // Packed 4:1:1 has no one step between its samples.
  const bool is_even = layout.log2_chroma_w < 2 || (layout.flags & AV_PIX_FMT_FLAG_PLANAR) != 0;
  if (!has_luma(layout) || luma.depth != 8 || !is_even) {
    return std::nullopt;
  }
  return ImageView{.data = picture.data[luma.plane] + luma.offset,
                   .width = picture.width,
                   .height = picture.height,
                   .row_stride = picture.linesize[luma.plane],
                   .pixel_stride = luma.step,
                   .memory = frame.is_on_gpu() ? Memory::device : Memory::host,
                   .stream = frame.is_on_gpu() ? search_stream_of(picture) : nullptr};
}

ImageView upright(ImageView view, Orientation orientation) {
  if (orientation.transposed) {
    std::swap(view.width, view.height);
    std::swap(view.row_stride, view.pixel_stride);
  }
  const auto mirror = [&](std::optional<std::ptrdiff_t>& stride, int length) {
    view.data = static_cast<const std::uint8_t*>(view.data) + *stride * (length - 1);
    stride = -*stride;
  };
  if (orientation.mirrored_across) mirror(view.pixel_stride, view.width);
  if (orientation.mirrored_down) mirror(view.row_stride, view.height);
  return view;
}

}  // namespace

void download(Frame& frame) {
  if (!frame.is_on_gpu()) return;
  FramePtr copy = new_frame();
  if (const int status = av_hwframe_transfer_data(copy.get(), frame.picture.get(), 0); status < 0) {
    throw Failure("cannot fetch a frame from the GPU: {}", ffmpeg_cause(status));
  }
  check_memory(av_frame_copy_props(copy.get(), frame.picture.get()));
  frame.picture = std::move(copy);
}

ImageView Pixels::luma(Frame& frame) {
  const std::optional<ImageView> own = luma_in_place(frame);
  if (own && !equalize_ && size_for(frame) == cv::Size(own->width, own->height)) {
    return upright(*own, frame.orientation);
  }
  cv::Mat grey = converted(frame, to_grey_);
  if (equalize_) {
    const cv::Mat packed = grey.clone();
    equalized_ = equalized_grey({packed.data, packed.cols, packed.rows});
    grey = cv::Mat(grey.size(), CV_8UC1, equalized_.data());
  }
  return upright({.data = grey.data,
                  .width = grey.cols,
                  .height = grey.rows,
                  .row_stride = static_cast<std::ptrdiff_t>(grey.step),
                  .pixel_stride = 1},
                 frame.orientation);
}

cv::Mat Pixels::colour(Frame& frame) {
  const cv::Mat stored = converted(frame, to_colour_);
  cv::Mat image = frame.orientation.transposed ? cv::Mat(stored.t()) : stored.clone();
  if (frame.orientation.mirrored_across) cv::flip(image, image, 1);
  if (frame.orientation.mirrored_down) cv::flip(image, image, 0);
  return image;
}

// A side is only ever stretched, so no detail is lost.
cv::Size Pixels::size_for(const Frame& frame) const {
  cv::Size size(frame.picture->width, frame.picture->height);
  const double shape = av_q2d(frame.pixel_shape);
  if (shape > kLeastStretch && shape <= kMostStretch) size.width = cvRound(size.width * shape);
  if (shape < 1 / kLeastStretch && shape >= 1 / kMostStretch) size.height = cvRound(size.height / shape);
  if (!bounds_) return size;
  const auto [width, height] = *bounds_;
  return fitted(size, frame.orientation.transposed ? cv::Size(height, width) : cv::Size(width, height));
}

cv::Mat Pixels::converted(Frame& frame, Conversion& conversion) const {
  download(frame);
  FramePtr& result = conversion.result;
  const cv::Size size = size_for(frame);
  if (!result || size != cv::Size(result->width, result->height)) result = new_frame(size, conversion.format);
  result->colorspace = frame.picture->colorspace;
  // Luma keeps its range, as it does where it is searched in place.
  const bool is_narrow = conversion.format == AV_PIX_FMT_GRAY8 && has_narrow_luma(*frame.picture);
  result->color_range = is_narrow ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
  conversion.scaler.convert(*frame.picture, *result);
  return matrix_of(*result);
}

}  // namespace haar::apps
