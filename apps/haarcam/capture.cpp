#include "apps/haarcam/capture.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <format>
#include <thread>

#include "apps/common/console.hpp"
#include "apps/haarcam/camera.hpp"

namespace haar::apps {
namespace {

using Kind = Source::Kind;

constexpr AVRational kAssumedRate = {25, 1};
constexpr std::int64_t kLeastStep = kSecond / 1000;
// Sound waits for the next frame, but not for ever.
constexpr std::size_t kMostSoundPackets = 64;
constexpr std::chrono::milliseconds kBetweenAttempts{500};

const std::uint8_t* display_matrix(const AVFrame& picture, const AVStream& stream) {
  if (const AVFrameSideData* own = av_frame_get_side_data(&picture, AV_FRAME_DATA_DISPLAYMATRIX))
    return own->data;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
  const AVPacketSideData* side = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return side ? side->data : nullptr;
#else
  return av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
}

// The matrix shows the stored pixel (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y).
Orientation orientation_of(const std::uint8_t* matrix) {
  if (matrix == nullptr) return {};
  std::array<std::int32_t, 9> m{};
  std::memcpy(m.data(), matrix, sizeof m);
  const bool transposed = std::abs(1.0 * m[1]) > std::abs(1.0 * m[0]);
  return {transposed, m[transposed ? 3 : 0] < 0, m[transposed ? 1 : 4] < 0};
}

}  // namespace

Capture::Capture(Source source, CaptureSettings settings)
    : source_(std::move(source)), settings_(std::move(settings)) {
  connect();
  auto facts = std::make_shared<SourceFacts>();
  facts->is_live = input_->is_live();
  facts->can_seek = !facts->is_live && source_.kind != Kind::pipe;
  facts->frame_rate = input_->frame_rate();
  if (input_->sound()) {
    facts->sound.reset(allocated(avcodec_parameters_alloc()));
    check_memory(avcodec_parameters_copy(facts->sound.get(), input_->sound()->codecpar));
  }
  facts_ = std::move(facts);
}

void Capture::connect() {
  input_.reset();  // A camera serves one at a time.
  input_ = source_.kind == Kind::camera
               ? open_camera(source_, settings_.camera_size)
               : std::make_unique<Input>(source_, settings_.is_live || (facts_ && facts_->is_live));
  decoder_.emplace(input_->picture(), input_->is_live(), settings_.decoder);
  timeline_.connect(*input_);
  has_read_all_ = has_frame_since_connecting_ = false;
}

std::optional<Delivery> Capture::read() {
  Delivery delivery;
  while (!(delivery.frame = next_frame()) && delivery.sound.size() < kMostSoundPackets) {
    if (!has_read_all_) {
      pass_on(input_->read(), delivery);
    } else if (!delivery.sound.empty()) {
      break;
    } else if (!outlives_end()) {
      return std::nullopt;
    }
  }
  // A file that stands in for a camera comes no faster than it was filmed.
  if (delivery.frame && is_live() && source_.is_stored()) {
    std::this_thread::sleep_for(
        std::chrono::duration<double>(delivery.frame->seconds - since_first_frame_.seconds()));
  }
  return delivery;
}

void Capture::pass_on(PacketPtr packet, Delivery& delivery) {
  has_read_all_ = packet == nullptr;
  if (packet) timeline_.place(*packet);
  if (!packet || packet->stream_index == input_->picture().index) {
    decoder_->send(packet.get());
  } else if (settings_.wants_sound && facts_->sound &&
             facts_->sound->codec_id == input_->sound()->codecpar->codec_id) {
    delivery.sound.push_back(std::move(packet));
  }
}

std::optional<Frame> Capture::next_frame() {
  while (true) {
    FramePtr picture = decoder_->receive();
    // A stream is joined, and a seek may land, between key frames. A cut end has a message of its own.
    const bool is_expected =
        (is_live() && !has_frame_since_connecting_) || sought_time_ || (has_read_all_ && input_->breakage());
    if (decoder_->take_damage() && !is_expected && !std::exchange(has_warned_, true)) {
      tell(std::format("{}: it is damaged near frame {}; going on with what can be decoded", source_.name,
                       number_));
    }
    if (!picture) return std::nullopt;
    const std::int64_t time = time_of(*picture);
    if (sought_time_ && time < *sought_time_) continue;

    if (!first_time_) {
      first_time_ = time;
      since_first_frame_.lap();
    }
    const double seconds = static_cast<double>(time - *first_time_) / kSecond;
    if (std::exchange(sought_time_, std::nullopt))
      number_ = std::llround(seconds * av_q2d(facts_->frame_rate));
    has_frame_since_connecting_ = true;
    const AVRational shape = input_->pixel_shape(*picture);
    const Orientation orientation = orientation_of(display_matrix(*picture, input_->picture()));
    return Frame{std::move(picture), shape, orientation, number_++, time, seconds, facts_};
  }
}

std::int64_t Capture::time_of(const AVFrame& picture) {
  std::int64_t time = picture.best_effort_timestamp;
  if (time == AV_NOPTS_VALUE) {
    const AVRational rate = facts_->frame_rate.num > 0 ? facts_->frame_rate : kAssumedRate;
    time = latest_time_ ? *latest_time_ + av_rescale_q(1, av_inv_q(rate), kMicrosecond)
                        : sought_time_.value_or(0);
  }
  if (latest_time_ && time <= *latest_time_) time = *latest_time_ + kLeastStep;
  latest_time_ = time;
  return time;
}

bool Capture::outlives_end() {
  const std::optional<std::string> breakage = input_->breakage();
  if (!first_time_ && source_.kind == Kind::camera) {
    throw Failure("it gives no picture; another program may be using it");
  }
  if (!first_time_) throw Failure("it has no frames{}", breakage ? ": " + *breakage : "");
  if (source_.kind == Kind::camera) {
    reconnect("it was unplugged or failed");
  } else if (source_.kind == Kind::address && is_live()) {
    reconnect("the stream broke off");
  } else if (breakage) {
    throw Failure("it broke off after {} frames: {}", number_, *breakage);
  } else {
    return false;
  }
  return true;
}

void Capture::reconnect(const std::string& cause) {
  // A server that answers and sends no frame has not come back.
  if (has_frame_since_connecting_) {
    since_break_.lap();
    if (settings_.reconnect_seconds > 0) tell(std::format("{}: {}; reconnecting", source_.name, cause));
  }
  while (since_break_.seconds() < settings_.reconnect_seconds) {
    std::this_thread::sleep_for(kBetweenAttempts);
    try {
      connect();
      return;
    } catch (const Failure&) {
      continue;
    }
  }
  throw Failure("{} after {} frames", cause, number_);
}

void Capture::seek(double seconds) {
  const std::int64_t time = first_time_.value_or(0) + std::llround(std::max(0.0, seconds) * kSecond);
  if (!input_->seek(timeline_.prepare_seek(time))) return;
  decoder_->reset();
  has_read_all_ = false;
  latest_time_.reset();
  sought_time_ = time;
}

}  // namespace haar::apps
