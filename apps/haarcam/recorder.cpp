#include "apps/haarcam/recorder.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <string_view>
#include <utility>

#include "apps/common/text.hpp"
#include "apps/common/whole_file.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMarkKey = "comment";

// About this much of the end is lost if the program is killed.
constexpr std::int64_t kFragment = kSecond / 2;

const char* format_for(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".mp4") return "mp4";
  if (extension == ".mov") return "mov";
  if (extension == ".mkv") return "matroska";
  if (extension == ".avi") return "avi";
  throw Failure("-o {}: name a .mp4, .mov, .mkv or .avi file", path.string());
}

// Editors keep a comment, and a recording that may be cut off can have no checksum. But a video that is made
// from it gets another name.
std::string mark_for(const fs::path& path) {
  return std::format("Recorded by haarcam, {:.8}", digest_of(resolved(path).filename().native()));
}

std::string url_of(const fs::path& path) { return "file:" + path.string(); }

void close_file(AVFormatContext* file) {
  avio_closep(&file->pb);
  avformat_free_context(file);
}

}  // namespace

bool is_our_recording(const fs::path& path) {
  AVFormatContext* file = nullptr;
  const AVInputFormat* format = av_find_input_format(format_for(path));
  if (avformat_open_input(&file, url_of(path).c_str(), format, nullptr) < 0) return false;
  const AVDictionaryEntry* mark = av_dict_get(file->metadata, kMarkKey, nullptr, 0);
  const bool is_marked = mark != nullptr && mark->value == mark_for(path);
  avformat_close_input(&file);
  return is_marked;
}

Recorder::Recorder(fs::path path, int quality, int threads)
    : path_(std::move(path)),
      format_(format_for(path_)),
      settings_{format_ == std::string_view("avi"), quality, threads} {}

void Recorder::add(const cv::Mat& image, const Frame& frame) {
  if (!file_) start(image.size(), frame);
  write_pictures(encoder_->encode(image, frame.time - start_time_));
}

void Recorder::add_sound(std::vector<PacketPtr> packets) {
  if (!file_) {
    std::ranges::move(packets, std::back_inserter(early_sound_));
    return;
  }
  for (const PacketPtr& packet : packets) {
    // A file takes only packets that move on in its own unit of time.
    if (!sound_ || packet->dts == AV_NOPTS_VALUE) continue;
    const std::int64_t tick = av_rescale_q(packet->dts, kMicrosecond, sound_->time_base);
    if (tick <= latest_sound_) continue;
    latest_sound_ = tick;
    write(*packet, *sound_, kMicrosecond);
  }
}

void Recorder::finish() {
  if (!file_) return;
  write_pictures(encoder_->finish());
  check(av_write_trailer(file_.get()));
  check(avio_closep(&file_->pb));
}

void Recorder::start(cv::Size size, const Frame& first) {
  try {
    encoder_.emplace(settings_, size, first);
  } catch (const Failure& failure) {
    throw WriteFailure(path_, failure.what());
  }
  DraftFile draft(path_);
  AVFormatContext* context = nullptr;
  check(avformat_alloc_output_context2(&context, nullptr, format_, url_of(draft.path()).c_str()));
  std::shared_ptr<AVFormatContext> file(context, close_file);
  check_memory(av_dict_set(&file->metadata, kMarkKey, mark_for(path_).c_str(), 0));
  file->flush_packets = 1;
  file->max_interleave_delta = 4 * kFragment;
  file->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;  // For FLAC in MP4.

  picture_ = allocated(avformat_new_stream(context, nullptr));
  check(avcodec_parameters_from_context(picture_->codecpar, &encoder_->context()));
  picture_->time_base = encoder_->context().time_base;
  if (!settings_.is_motion_jpeg) picture_->avg_frame_rate = first.source->frame_rate;
  if (first.source->sound) add_sound_stream(*context, *first.source->sound);
  // Without sound, nothing comes before the first frame.
  start_time_ = sound_ ? 0 : first.time;

  // In fragments, a file needs no index at its end.
  Dictionary options = {{"movflags", "+delay_moov+default_base_moof"},
                        {"frag_duration", std::to_string(kFragment)},
                        {"cluster_time_limit", std::to_string(kFragment / 1000)}};
  check(avio_open(&file->pb, file->url, AVIO_FLAG_WRITE));
  check(avformat_write_header(context, options.address()));
  // Fragments turn off the filter that AAC from a broadcast needs, though with delay_moov it works.
  file->flags |= AVFMT_FLAG_AUTO_BSF;
  draft.keep();
  file_ = std::move(file);
  add_sound(std::exchange(early_sound_, {}));
}

void Recorder::add_sound_stream(AVFormatContext& file, const AVCodecParameters& sound) {
  if (avformat_query_codec(file.oformat, sound.codec_id, FF_COMPLIANCE_EXPERIMENTAL) != 1) {
    tell(std::format("{} will be silent, as such a file cannot hold {} sound; try a .mkv file",
                     path_.string(), avcodec_get_name(sound.codec_id)));
    return;
  }
  sound_ = allocated(avformat_new_stream(&file, nullptr));
  check(avcodec_parameters_copy(sound_->codecpar, &sound));
  sound_->codecpar->codec_tag = 0;  // It belongs to the source's format.
  sound_->time_base = {1, sound.sample_rate};
}

void Recorder::write_pictures(const std::vector<PacketPtr>& packets) {
  for (const PacketPtr& packet : packets) write(*packet, *picture_, encoder_->context().time_base);
}

void Recorder::write(AVPacket& packet, const AVStream& stream, AVRational unit) {
  av_packet_rescale_ts(&packet, unit, stream.time_base);
  packet.stream_index = stream.index;
  packet.pos = -1;
  check(av_interleaved_write_frame(file_.get(), &packet));
}

void Recorder::check(int status) const {
  if (status < 0) throw WriteFailure(path_, ffmpeg_cause(status));
}

}  // namespace haar::apps
