#include "detector/track/trail.hpp"

#include <algorithm>
#include <cmath>

namespace haar::track {
namespace {

// An id takes firm sightings for this many seconds, and at any frame rate this many of them.
constexpr double kProofSeconds = 0.3;
constexpr int kProofSightings = 3;
// What a frame without one takes back, as a share of what a firm sighting gives.
constexpr double kDoubt = 0.5;

// In seconds: how long a missing face is still shown, and a missing candidate kept.
constexpr double kShownFor = 0.3;
constexpr double kCandidateKeptFor = 0.5;
// A face keeps its id for as long as it had been there, within these limits. So one who sits and looks
// aside stays the same, and a passer-by leaves no id for the next to take.
constexpr double kLeastMemory = 1.5;
constexpr double kMostMemory = 5;

// A small change is mostly the detector's noise and is damped. A large one is motion and is followed.
Spot smoothed(const Spot& from, const Spot& to) {
  const double share = std::clamp(3 * from.distance(to), 0.1, 0.9);
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share),
          std::lerp(from.width, to.width, share), std::lerp(from.height, to.height, share)};
}

}  // namespace

Trail::Trail(const Sighting& first)
    : history_{0, first, first, first}, spot_(Spot::of(first.detection.box)), smoothed_(spot_) {}

void Trail::see(const Finding& finding, const Sighting& sighting, bool is_firm, double step) {
  spot_ = Spot::of(finding.box);
  smoothed_ = is_shown(sighting.seconds) ? smoothed(smoothed_, spot_) : spot_;
  latest_ = finding;
  misses_ = 0;
  weigh(is_firm ? 1 : -kDoubt, step);

  history_.last = sighting;
  ++history_.sightings;
  is_best_ = !has_id() || finding.neighbors > history_.best.detection.neighbors;
  if (is_best_) history_.best = sighting;
}

void Trail::miss(double step) {
  ++misses_;
  is_best_ = false;
  weigh(-kDoubt, step);
}

void Trail::weigh(double weight, double step) {
  evidence_ = std::max(0.0, evidence_ + weight * std::min(step / kProofSeconds, 1.0 / kProofSightings));
}

// Video that changes its size still shows the same view.
void Trail::rescale(Size from, Size to) {
  const double across = 1.0 * to.width / from.width;
  const double down = 1.0 * to.height / from.height;
  const double growth = std::min(across, down);
  for (Spot* spot : {&spot_, &smoothed_}) {
    *spot = {spot->x * across, spot->y * down, spot->width * growth, spot->height * growth};
  }
}

bool Trail::has_earned_id() const {
  constexpr double kRounding = 1e-6;
  return evidence_ > 1 - kRounding;
}

void Trail::take_id(int id) { history_.id = id; }

bool Trail::is_shown(double now) const { return !is_missing_for(kShownFor, now); }

bool Trail::is_lost(double now) const {
  const double stay = history_.last.seconds - history_.first.seconds;
  return is_missing_for(has_id() ? std::clamp(stay, kLeastMemory, kMostMemory) : kCandidateKeptFor, now);
}

// At any frame rate, one missed frame is not long.
bool Trail::is_missing_for(double seconds, double now) const {
  return misses_ > 1 && now - history_.last.seconds > seconds;
}

Face Trail::face() const {
  Face face{latest_, history_.id, is_seen(), is_best_};
  face.box = smoothed_.box();
  return face;
}

}  // namespace haar::track
