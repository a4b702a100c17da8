#include "apps/haarcam/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "apps/common/console.hpp"
#include "apps/haarcam/images.hpp"

namespace haar::apps {
namespace {

constexpr AVRational kFineTick = {1, 90'000};
// AVI has an entry for every tick, with a picture or without.
constexpr AVRational kCoarseTick = {1, 300};

void check(int status) {
  if (status < 0) throw Failure("FFmpeg cannot encode it: {}", ffmpeg_cause(status));
}

void set_motion_jpeg(AVCodecContext& context, int quality, const SourceFacts& source) {
  context.pix_fmt = AV_PIX_FMT_YUVJ420P;
  context.color_range = AVCOL_RANGE_JPEG;
  context.time_base =
      source.frame_rate.num > 0 && !source.is_live ? av_inv_q(source.frame_rate) : kCoarseTick;
  context.flags |= AV_CODEC_FLAG_QSCALE;
  // The quantizer is 2 at best, and doubles every 30 points.
  context.global_quality = static_cast<int>(FF_QP2LAMBDA * 2 * std::exp2((100 - quality) / 30.0));
  context.thread_type = FF_THREAD_SLICE;
}

void set_h264(AVCodecContext& context, int quality, const Frame& first, Dictionary& options) {
  context.pix_fmt = AV_PIX_FMT_YUV420P;
  context.color_range = AVCOL_RANGE_MPEG;
  // The way back from BGR undoes the way there, so the source's colours are kept.
  const AVFrame& picture = *first.picture;
  context.colorspace = picture.colorspace == AVCOL_SPC_RGB ? AVCOL_SPC_SMPTE170M : picture.colorspace;
  context.color_primaries = picture.color_primaries;
  context.color_trc = picture.color_trc;
  context.time_base = kFineTick;
  context.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  context.max_b_frames = 0;  // Packets then come in the order of their times.
  options.set("preset", "veryfast");
  options.set("crf", std::format("{:.1f}", 51 - 0.4 * quality));
  // What the encoder holds back is lost if the program is killed, and a live source cannot be read again.
  if (first.source->is_live) options.set("tune", "zerolatency");
}

}  // namespace

Encoder::Encoder(const EncoderSettings& settings, cv::Size size, const Frame& first) {
  const AVCodec* codec = avcodec_find_encoder_by_name(settings.is_motion_jpeg ? "mjpeg" : "libx264");
  if (codec == nullptr) throw Failure("this FFmpeg has no libx264; try an .avi file");
  context_.reset(allocated(avcodec_alloc_context3(codec)));
  // Colour is stored for each two by two pixels.
  size = {std::max(2, size.width / 2 * 2), std::max(2, size.height / 2 * 2)};
  context_->width = size.width;
  context_->height = size.height;
  context_->sample_aspect_ratio = {1, 1};
  context_->thread_count = settings.threads;
  constexpr AVRational kFallbackRate = {30, 1};
  context_->framerate = first.source->frame_rate.num > 0 ? first.source->frame_rate : kFallbackRate;
  Dictionary options;
  if (settings.is_motion_jpeg) {
    set_motion_jpeg(*context_, settings.quality, *first.source);
  } else {
    set_h264(*context_, settings.quality, first, options);
  }
  check(avcodec_open2(context_.get(), codec, options.address()));

  usual_duration_ =
      std::max<std::int64_t>(1, av_rescale_q(1, av_inv_q(context_->framerate), context_->time_base));
  canvas_ = new_frame(size, AV_PIX_FMT_BGR24);
  converted_ = new_frame(size, context_->pix_fmt);
  canvas_->colorspace = converted_->colorspace = context_->colorspace;
  converted_->color_range = context_->color_range;
  converted_->quality = context_->global_quality;
}

std::vector<PacketPtr> Encoder::encode(const cv::Mat& image, std::int64_t time) {
  paint(image);
  check_memory(av_frame_make_writable(converted_.get()));
  scaler_.convert(*canvas_, *converted_);
  latest_tick_ = std::max(latest_tick_ + 1, av_rescale_q(time, kMicrosecond, context_->time_base));
  converted_->pts = latest_tick_;
  return send(converted_.get());
}

std::vector<PacketPtr> Encoder::finish() {
  std::vector<PacketPtr> packets = send(nullptr);
  if (held_) packets.push_back(std::move(held_));
  return packets;
}

void Encoder::paint(const cv::Mat& image) {
  cv::Mat canvas = matrix_of(*canvas_);
  if (image.cols / 2 * 2 == canvas.cols && image.rows / 2 * 2 == canvas.rows) {
    image(cv::Rect({}, canvas.size())).copyTo(canvas);
    return;
  }
  const cv::Size size = fitted(image.size(), canvas.size());
  canvas.setTo(0);
  resized(image, size).copyTo(canvas(cv::Rect((canvas.size() - size) / 2, size)));
}

std::vector<PacketPtr> Encoder::send(const AVFrame* frame) {
  check(avcodec_send_frame(context_.get(), frame));
  std::vector<PacketPtr> packets;
  while (true) {
    PacketPtr packet = new_packet();
    const int status = avcodec_receive_packet(context_.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return packets;
    check(status);
    if (held_) {
      held_->duration = packet->pts - held_->pts;
      packets.push_back(std::move(held_));
    }
    packet->duration = usual_duration_;
    held_ = std::move(packet);
  }
}

}  // namespace haar::apps
