#pragma once

#include <haardetect/search.hpp>
#include <opencv2/core/types.hpp>
#include <optional>
#include <span>
#include <vector>

namespace haar::apps {

struct Face {
  int id = 0;
  Finding detection;  ///< Its latest, with the box smoothed.
};

/// Follows faces from frame to frame.
class Tracker {
 public:
  /// Takes a frame's detections and gives each one's id. Ids count from 1 and are never used again. A weak
  /// detection is often a stray one, and has none until it is seen again.
  std::vector<std::optional<int>> update(std::span<const Finding> detections, double seconds);

  /// What to draw: the faces just found, and those that have been missing only for a moment.
  [[nodiscard]] std::vector<Face> visible() const;
  [[nodiscard]] int faces_seen() const { return last_id_; }

 private:
  struct Track {
    std::optional<int> id;
    Finding latest;
    cv::Rect2d smoothed;
    double seen_at = 0;
    int misses = 0;  // Frames since the latest sighting.
  };

  /// For each detection, the index of its track, or -1.
  [[nodiscard]] std::vector<int> match(std::span<const Finding> detections) const;
  [[nodiscard]] bool missing_for(const Track& track, double seconds) const;

  std::vector<Track> tracks_;
  int last_id_ = 0;
  double now_ = 0;
};

}  // namespace haar::apps
