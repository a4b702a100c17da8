#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "apps/common/stopwatch.hpp"
#include "apps/haarcam/input.hpp"

namespace haar::apps {

/// Moves a source's packets onto one clock, which starts at 0 and runs on where the source's starts again.
class Timeline {
 public:
  /// For each new connection. The time that passed without one counts.
  void connect(const Input& input);
  void place(AVPacket& packet);

  /// The source's own time stamp for a time, from which its packets are about to come.
  std::int64_t prepare_seek(std::int64_t time);

 private:
  struct Stream {
    std::int64_t latest = 0;
    std::int64_t step = 0;
  };

  bool has_times_ = true;
  bool may_restart_ = false;
  std::optional<std::int64_t> start_time_;
  std::optional<std::int64_t> offset_;  // Unset until the connection's first packet.
  std::map<int, Stream> streams_;
  std::optional<std::int64_t> end_;  // Unset until the source's first packet.
  Stopwatch since_packet_;
};

}  // namespace haar::apps
