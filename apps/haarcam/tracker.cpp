#include "apps/haarcam/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace haar::apps {
namespace {

// How long a missing face is still drawn, and how long it keeps its id, in seconds.
constexpr double kDrawnFor = 0.3;
constexpr double kRememberedFor = 1.5;
// A detection with this many neighbours is believed at first sight.
constexpr int kConvincingNeighbors = 10;
// A detection continues a track within this `distance`.
constexpr double kReach = 1.0;

cv::Rect2d rect_of(const Box& box) { return cv::Rect(box.x, box.y, box.width, box.height); }

// How far a box has moved and grown, in widths of a face.
double distance(const cv::Rect2d& from, const cv::Rect2d& to) {
  const cv::Point2d shift = (to.tl() + to.br() - from.tl() - from.br()) / 2;
  return (cv::norm(shift) + std::abs(to.width - from.width)) / ((from.width + to.width) / 2);
}

// A small change is mostly the detector's noise and is damped. A large one is motion and is followed.
cv::Rect2d smoothed(const cv::Rect2d& from, const cv::Rect2d& to) {
  const double share = std::clamp(3 * distance(from, to), 0.1, 0.9);
  return {from.tl() + (to.tl() - from.tl()) * share, from.br() + (to.br() - from.br()) * share};
}

}  // namespace

std::vector<std::optional<int>> Tracker::update(std::span<const Finding> detections, double seconds) {
  now_ = seconds;
  std::erase_if(tracks_,
                [&](const Track& track) { return missing_for(track, track.id ? kRememberedFor : 0); });
  for (Track& track : tracks_) ++track.misses;

  const std::vector<int> matches = match(detections);
  std::vector<std::optional<int>> ids;
  for (std::size_t i = 0; i < detections.size(); ++i) {
    const cv::Rect2d box = rect_of(detections[i].box);
    const bool seen_before = matches[i] >= 0;
    Track& track = seen_before ? tracks_[matches[i]] : tracks_.emplace_back(Track{{}, {}, box});
    if (!track.id && (seen_before || detections[i].neighbors >= kConvincingNeighbors)) track.id = ++last_id_;
    track.latest = detections[i];
    track.smoothed = smoothed(track.smoothed, box);
    track.seen_at = seconds;
    track.misses = 0;
    ids.push_back(track.id);
  }
  return ids;
}

std::vector<int> Tracker::match(std::span<const Finding> detections) const {
  // The nearest pairs go first, but faces that are still drawn go before those only remembered.
  std::vector<std::tuple<double, int, int>> pairs;
  for (int track = 0; track < std::ssize(tracks_); ++track) {
    const double handicap = missing_for(tracks_[track], kDrawnFor) ? kReach : 0;
    for (int found = 0; found < std::ssize(detections); ++found) {
      const double apart = distance(rect_of(tracks_[track].latest.box), rect_of(detections[found].box));
      if (apart < kReach) pairs.emplace_back(apart + handicap, track, found);
    }
  }
  std::ranges::sort(pairs);
  std::vector<int> matches(detections.size(), -1);
  std::vector<bool> taken(tracks_.size());
  for (const auto& [cost, track, found] : pairs) {
    if (taken[track] || matches[found] >= 0) continue;
    taken[track] = true;
    matches[found] = track;
  }
  return matches;
}

// At any frame rate, one missed frame is not long.
bool Tracker::missing_for(const Track& track, double seconds) const {
  return track.misses > 1 && now_ - track.seen_at > seconds;
}

std::vector<Face> Tracker::visible() const {
  std::vector<Face> faces;
  for (const Track& track : tracks_) {
    if (!track.id || missing_for(track, kDrawnFor)) continue;
    const cv::Rect box = track.smoothed;
    Face& face = faces.emplace_back(Face{*track.id, track.latest});
    face.detection.box = {box.x, box.y, box.width, box.height};
  }
  return faces;
}

}  // namespace haar::apps
