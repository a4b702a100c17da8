#pragma once

#include <haardetect/tracker.hpp>

#include "detector/track/spot.hpp"

namespace haar::track {

// Something that is being followed: at first a candidate, and a face once it has earned an id.
class Trail {
 public:
  explicit Trail(const Sighting& first);

  // Each frame calls one of these two, with the seconds since the frame before it. A firm sighting is
  // evidence for a face; any other, like a miss, is evidence against.
  void see(const Finding& finding, const Sighting& sighting, bool is_firm, double step);
  void miss(double step);
  // For frames of another size.
  void rescale(Size from, Size to);

  [[nodiscard]] bool has_earned_id() const;
  void take_id(int id);

  [[nodiscard]] bool has_id() const { return history_.id != 0; }
  [[nodiscard]] bool is_seen() const { return misses_ == 0; }
  [[nodiscard]] bool is_shown(double now) const;
  [[nodiscard]] bool is_lost(double now) const;

  // Where it was last found.
  [[nodiscard]] const Spot& spot() const { return spot_; }
  [[nodiscard]] Face face() const;
  [[nodiscard]] const Track& history() const { return history_; }

 private:
  void weigh(double weight, double step);
  [[nodiscard]] bool is_missing_for(double seconds, double now) const;

  Track history_;
  Finding latest_;
  Spot spot_;
  Spot smoothed_;
  double evidence_ = 0;  // 1 earns an id.
  int misses_ = 0;       // Frames since the latest sighting.
  bool is_best_ = false;
};

}  // namespace haar::track
