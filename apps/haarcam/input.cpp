#include "apps/haarcam/input.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <algorithm>
#include <format>
#include <span>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

using Kind = Source::Kind;

// How long an address may stay silent.
constexpr double kPatienceSeconds = 10;

std::string cause_of_failure(int status) {
  if (status == AVERROR_EXIT) return std::format("nothing came for {:g} seconds", kPatienceSeconds);
  return ffmpeg_cause(status);
}

}  // namespace

void start_ffmpeg() {
  avdevice_register_all();
  // Some demuxers tell of a missing end in their log alone.
  av_log_set_callback([](void* speaker, int level, const char* /*format*/, va_list /*values*/) {
    if (level > AV_LOG_ERROR || !speaker || *static_cast<const AVClass**>(speaker) != avformat_get_class())
      return;
    const auto* context = static_cast<AVFormatContext*>(speaker);
    if (context->opaque && context->pb && context->pb->eof_reached != 0) {
      static_cast<Input*>(context->opaque)->complained_at_end_ = true;
    }
  });
}

Input::Input(const Source& source, bool is_live, Dictionary options, const AVInputFormat* format)
    : kind_(source.kind), is_live_(is_live || kind_ == Kind::camera) {
  open(source, options, format);
  is_live_ = is_live_ || (kind_ == Kind::address && !has_length());
  const bool is_bare = (context_->iformat->flags & AVFMT_NOTIMESTAMPS) != 0 ||
                       std::string_view(context_->iformat->name).ends_with("_pipe");
  has_times_ = !is_live_ || !is_bare || source.is_stored();
  if (is_live_) context_->fps_probe_size = 0;
  // Probing holds frames back, which would falsify their times of arrival. Where it fails, the decoder
  // still learns what it needs from the frames.
  if (has_times_ && kind_ != Kind::camera) avformat_find_stream_info(context_.get(), nullptr);

  const int picture = av_find_best_stream(context_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  // FFmpeg would draw a text file as a terminal does.
  if (picture < 0 || is_format("tty")) throw Failure("it holds no video");
  picture_ = context_->streams[picture];
  const int sound = av_find_best_stream(context_.get(), AVMEDIA_TYPE_AUDIO, -1, picture, nullptr, 0);
  if (sound >= 0) sound_ = context_->streams[sound];
}

void Input::open(const Source& source, Dictionary& options, const AVInputFormat* format) {
  options.set("pattern_type", kind_ == Kind::sequence ? "sequence" : "none");
  options.set("start_number_range", "100000");
  options.set("rtsp_flags", "prefer_tcp");  // UDP loses packets whenever the reader is busy.
  AVFormatContext* context = allocated(avformat_alloc_context());
  context->opaque = this;
  if (kind_ == Kind::address) {
    const auto is_overdue = [](void* watch) {
      return static_cast<Stopwatch*>(watch)->seconds() > kPatienceSeconds ? 1 : 0;
    };
    context->interrupt_callback = {is_overdue, &waiting_};
  }
  const int status = avformat_open_input(&context, source.url.c_str(), format, options.address());
  context_.reset(context);
  waiting_.lap();
  if (status >= 0) return;
  if (kind_ == Kind::camera) {
    throw Failure("{}", status == AVERROR(EBUSY) ? "another program is using it" : "it is not a camera");
  }
  if (kind_ == Kind::address) throw Failure("no video comes from this address: {}", cause_of_failure(status));
  const bool is_content = status == AVERROR_INVALIDDATA || status == AVERROR_EOF || status == AVERROR(EINVAL);
  throw Failure("{}", is_content ? "not a video, or a damaged one" : ffmpeg_cause(status));
}

// A playlist's size is not that of its video.
bool Input::has_length() const {
  const auto has_duration = [](const AVStream* stream) { return stream->duration > 0; };
  return context_->duration > 0 ||
         std::ranges::any_of(std::span(context_->streams, context_->nb_streams), has_duration) ||
         (context_->pb != nullptr && avio_size(context_->pb) > 0 && !is_format("hls") && !is_format("dash"));
}

PacketPtr Input::read() {
  for (PacketPtr packet = new_packet();; av_packet_unref(packet.get())) {
    waiting_.lap();
    const int status = av_read_frame(context_.get(), packet.get());
    if (status == AVERROR(EAGAIN)) continue;
    if (status < 0) {
      breakage_ = judge_end(status);
      return nullptr;
    }
    const AVStream* stream = context_->streams[packet->stream_index];
    is_latest_packet_cut_ = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
    if (stream != picture_ && stream != sound_) continue;
    if (stream == picture_) {
      picture_end_ =
          std::max(picture_end_, av_sat_add64(std::max(packet->pts, packet->dts), packet->duration));
    }
    av_packet_rescale_ts(packet.get(), stream->time_base, kMicrosecond);
    return packet;
  }
}

std::optional<std::string> Input::judge_end(int status) const {
  if (status == AVERROR_EOF && context_->pb && context_->pb->error < 0) status = context_->pb->error;
  const bool is_cut = is_latest_packet_cut_ || complained_at_end_ || ends_within_a_packet();
  if (status != AVERROR_EOF && status != AVERROR_INVALIDDATA) return cause_of_failure(status);
  if (is_cut || lacks_declared_frames()) return "the rest is missing";
  if (status == AVERROR_INVALIDDATA) return "the rest is damaged";
  return std::nullopt;
}

// Only a header that counts its frames is trusted; other durations are estimates, or copied from elsewhere.
bool Input::lacks_declared_frames() const {
  constexpr std::int64_t kPlaceholder = 1 << 30;  // What a writer puts there that cannot go back.
  if (is_live_ || picture_->nb_frames <= 0 || picture_->nb_frames >= kPlaceholder) return false;
  // FFmpeg shortens an AVI file's duration to fit its size. Its frames are one tick each.
  const std::int64_t declared = is_format("avi") ? picture_->nb_frames : picture_->duration;
  const std::int64_t slack = av_rescale_q(kSecond / 2, kMicrosecond, picture_->time_base);
  const int entries = avformat_index_get_entries_count(picture_);
  const AVIndexEntry* last = avformat_index_get_entry(picture_, entries - 1);
  // The last frame of a whole index may stay on the screen for any time.
  const bool has_last_frame = last != nullptr && last->timestamp < picture_end_ &&
                              (!is_format("avi") || picture_->duration == declared);
  return picture_end_ < declared - slack && !has_last_frame;
}

// A transport stream declares no length, but its packets have one size.
bool Input::ends_within_a_packet() const {
  constexpr int kPacketBytes = 188;
  std::int64_t packet_bytes = 0;
  av_opt_get_int(context_.get(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet_bytes);
  return packet_bytes == kPacketBytes && context_->pb != nullptr &&
         avio_tell(context_->pb) % kPacketBytes != 0;
}

bool Input::seek(std::int64_t time) {
  waiting_.lap();
  const std::int64_t stamp = av_rescale_q(time, kMicrosecond, picture_->time_base);
  // Nothing may lie before the first key frame.
  return av_seek_frame(context_.get(), picture_->index, stamp, AVSEEK_FLAG_BACKWARD) >= 0 ||
         av_seek_frame(context_.get(), picture_->index, stamp, 0) >= 0;
}

bool Input::may_restart() const {
  return kind_ == Kind::pipe || is_live_ || (context_->iformat->flags & AVFMT_TS_DISCONT) != 0;
}

std::optional<std::int64_t> Input::start_time() const {
  return context_->start_time == AV_NOPTS_VALUE ? std::nullopt : std::optional(context_->start_time);
}

AVRational Input::frame_rate() const {
  const AVRational rate = av_guess_frame_rate(context_.get(), picture_, nullptr);
  // A source that does not know its rate gives 0, or the rate of its clock.
  return has_times_ && av_q2d(rate) > 0 && av_q2d(rate) < 1000 ? rate : AVRational{0, 1};
}

AVRational Input::pixel_shape(AVFrame& frame) const {
  return av_guess_sample_aspect_ratio(context_.get(), picture_, &frame);
}

}  // namespace haar::apps
