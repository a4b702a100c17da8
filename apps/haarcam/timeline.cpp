#include "apps/haarcam/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace haar::apps {
namespace {

// A smaller step back is jitter.
constexpr std::int64_t kLeastRestart = kSecond / 10;
// A century. Larger time stamps are damage, and sums of them could overflow.
constexpr std::int64_t kLargestStamp = kSecond * 3600 * 24 * 36'525;

bool is_valid(std::int64_t stamp) { return stamp > -kLargestStamp && stamp < kLargestStamp; }

}  // namespace

void Timeline::connect(const Input& input) {
  has_times_ = input.has_times();
  may_restart_ = input.may_restart();
  start_time_ = input.start_time();
  if (start_time_ && !is_valid(*start_time_)) start_time_.reset();
  offset_.reset();
  streams_.clear();
}

void Timeline::place(AVPacket& packet) {
  const std::int64_t by_arrival = end_ ? *end_ + std::llround(since_packet_.seconds() * kSecond) : 0;
  if (!has_times_) {
    packet.pts = packet.dts = by_arrival;
    offset_ = 0;
  }
  for (std::int64_t* stamp : {&packet.pts, &packet.dts}) {
    if (!is_valid(*stamp)) *stamp = AV_NOPTS_VALUE;
  }
  const std::int64_t stamp = packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts;
  if (stamp == AV_NOPTS_VALUE) return;
  if (!offset_) offset_ = by_arrival - start_time_.value_or(stamp);

  Stream& stream = streams_.try_emplace(packet.stream_index, Stream{stamp + *offset_}).first->second;
  // Only decoding times are in order.
  if (packet.dts != AV_NOPTS_VALUE) {
    if (may_restart_ && stamp + *offset_ < stream.latest - kLeastRestart) {
      offset_ = stream.latest + stream.step - stamp;
    }
    stream = {stamp + *offset_, std::max<std::int64_t>(0, stamp + *offset_ - stream.latest)};
  } else {
    stream.latest = std::min(stream.latest, stamp + *offset_);
  }
  for (std::int64_t* own : {&packet.pts, &packet.dts}) {
    if (*own != AV_NOPTS_VALUE) *own += *offset_;
  }
  end_ = std::max({end_.value_or(0), packet.pts, packet.dts});
  since_packet_.lap();
}

std::int64_t Timeline::prepare_seek(std::int64_t time) {
  streams_.clear();
  return time - offset_.value_or(0);
}

}  // namespace haar::apps
