#include "apps/haarcam/decoder.hpp"

#include <algorithm>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

// FFmpeg advises no more. On a GPU, a few keep its queue filled, and each takes one of its frames.
constexpr int kMostThreads = 16;
constexpr int kMostThreadsForGpu = 3;

// These decode to the same bits everywhere, and to a luma plane that needs no conversion.
bool suits_gpu(const AVCodecParameters& stream) {
  return (stream.codec_id == AV_CODEC_ID_H264 || stream.codec_id == AV_CODEC_ID_HEVC) &&
         (stream.format == AV_PIX_FMT_YUV420P || stream.format == AV_PIX_FMT_YUVJ420P);
}

}  // namespace

Decoder::Decoder(const AVStream& stream, bool is_live, const DecoderSettings& settings) {
  const AVCodecID id = stream.codecpar->codec_id;
  const AVCodec* codec = avcodec_find_decoder(id);
  if (codec == nullptr) throw Failure("this FFmpeg has no decoder for its video, {}", avcodec_get_name(id));
  context_.reset(allocated(avcodec_alloc_context3(codec)));
  check_memory(avcodec_parameters_to_context(context_.get(), stream.codecpar));
  context_->pkt_timebase = kMicrosecond;
  context_->thread_count = std::min(settings.threads, kMostThreads);
  // A thread for each frame would delay a live picture by as many frames.
  if (is_live) context_->thread_type = FF_THREAD_SLICE;
  // Where the GPU then refuses the stream, FFmpeg decodes it in software.
  if (const Nvdec gpu =
          settings.gpu && suits_gpu(*stream.codecpar) ? with_own_streams(settings.gpu) : nullptr) {
    context_->hw_device_ctx = allocated(av_buffer_ref(gpu.get()));
    context_->extra_hw_frames = kMostFramesHeld;
    context_->thread_count = std::min(settings.threads, kMostThreadsForGpu);
  }
  if (const int status = avcodec_open2(context_.get(), codec, nullptr); status < 0) {
    throw Failure("its {} video cannot be decoded: {}", avcodec_get_name(id), ffmpeg_cause(status));
  }
}

void Decoder::send(const AVPacket* packet) {
  // An empty packet repeats the picture, but to the decoder it would be the end.
  if (packet == nullptr || packet->size > 0) note(avcodec_send_packet(context_.get(), packet));
}

FramePtr Decoder::receive() {
  FramePtr frame = new_frame();
  while (true) {
    const int status = avcodec_receive_frame(context_.get(), frame.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return nullptr;
    note(status);
    if (status < 0) continue;
    if (frame->decode_error_flags != 0) is_damaged_ = true;
    if (frame->format == AV_PIX_FMT_CUDA) wait_until_decoded(*frame);
    return frame;
  }
}

void Decoder::reset() { avcodec_flush_buffers(context_.get()); }

void Decoder::note(int status) {
  if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
  if (status < 0) is_damaged_ = true;
}

}  // namespace haar::apps
