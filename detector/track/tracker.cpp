#include <algorithm>
#include <cmath>
#include <format>
#include <haardetect/error.hpp>
#include <haardetect/tracker.hpp>
#include <ranges>
#include <string>
#include <utility>

#include "detector/track/match.hpp"
#include "detector/track/nearby.hpp"
#include "detector/track/trail.hpp"

namespace haar {
namespace {

using track::Spot;
using track::Trail;

// A false box is an accident of a few pixels: it barely passes, and its mirror image does not. So a
// sighting is firm if it passes amply or in the mirror too, and is believed at once if it passes by far.
// The two factors multiply the neighbours that a detection needs, so no cascade's scores come into it.
constexpr double kAmply = 2.5;
constexpr double kByFar = 5;
constexpr int kLeastNeighborsNeeded = 4;

// Frames that claim the same time still count as evidence.
constexpr double kShortestStep = 1.0 / 240;

// What a detection means for the trails.
struct Claim {
  std::optional<std::size_t> trail;  // None if it is new.
  bool is_firm = false;
  bool is_certain = false;
};

}  // namespace

class Tracker::State {
 public:
  State(Search search, const Options& options, const TrackerOptions& tracking)
      : search_(std::move(search)), options_(options), tracking_(tracking) {
    if (tracking.every < 1) {
      throw ArgumentError(std::format("every is {}; it must be at least 1", tracking.every));
    }
    const std::uint8_t pixel = 0;
    std::ignore = search_.find({&pixel, 1, 1}, options);  // Refuses bad options before the first frame.
  }

  TrackedFrame update(const ImageView& image, double seconds, std::optional<std::int64_t> frame) {
    if (!std::isfinite(seconds)) throw ArgumentError("seconds must be a finite number");
    const track::Nearby nearby(search_, image, options_);
    const Size size{image.width, image.height};
    const bool is_continuous = size == size_ && seconds >= seconds_;

    // All that can fail comes first, on a copy of the trails.
    TrackedFrame result;
    std::vector<Trail> trails = trails_kept(size, seconds, result.ended);
    const bool is_whole =
        !is_continuous || image.data == nullptr || frames_since_whole_ + 1 >= tracking_.every;
    result.detections = is_whole ? search_.find(image, options_) : nearby.find(trails);
    if (tracking_.biggest) keep_biggest(result.detections);
    const std::vector<Claim> claims = judge(result.detections, trails, nearby, seconds);

    const double step = std::max(is_continuous ? seconds - seconds_ : 0, kShortestStep);
    trails_ = std::move(trails);
    frames_since_whole_ = is_whole ? 0 : frames_since_whole_ + 1;
    size_ = size;
    seconds_ = seconds;
    frame_ = frame.value_or(frame_ + 1);
    advance(claims, step, result);
    return result;
  }

  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  void set_search(Search search) { search_ = std::move(search); }

 private:
  [[nodiscard]] std::vector<Trail> trails_kept(Size size, double seconds, std::vector<int>& ended) const {
    const bool starts_anew = seconds < seconds_ || size.width == 0 || size.height == 0;
    std::vector<Trail> kept;
    for (const Trail& trail : trails_) {
      if (!starts_anew && !trail.is_lost(seconds)) {
        kept.emplace_back(trail).rescale(size_, size);
      } else if (trail.has_id()) {
        ended.push_back(trail.history().id);
      }
    }
    return kept;
  }

  static void keep_biggest(std::vector<Finding>& found) {
    if (found.empty()) return;
    found = {std::ranges::max(found, {}, [](const Finding& one) { return one.box.width * one.box.height; })};
  }

  [[nodiscard]] std::vector<Claim> judge(std::span<const Finding> detections, std::span<const Trail> trails,
                                         const track::Nearby& nearby, double seconds) const {
    const double needed = std::max<double>(options_.min_neighbors + 1.0, kLeastNeighborsNeeded);
    const std::vector<std::optional<std::size_t>> matches = track::match(trails, detections, seconds);
    std::vector<Claim> claims;
    for (std::size_t i = 0; i < detections.size(); ++i) {
      const Finding& found = detections[i];
      const bool is_proven = matches[i] && trails[*matches[i]].has_id();
      // The mirror costs a search, so what shows up only once is spared it.
      const bool is_firm = is_proven || found.neighbors >= kAmply * needed ||
                           (matches[i] && nearby.is_in_mirror_too(Spot::of(found.box)));
      claims.push_back({matches[i], is_firm, found.neighbors >= kByFar * needed});
    }
    return claims;
  }

  void advance(std::span<const Claim> claims, double step, TrackedFrame& result) {
    std::vector<bool> is_claimed(trails_.size());
    for (const Claim& claim : claims) {
      if (claim.trail) is_claimed[*claim.trail] = true;
    }
    for (std::size_t i = 0; i < trails_.size(); ++i) {
      if (!is_claimed[i]) trails_[i].miss(step);
    }
    for (const auto [found, claim] : std::views::zip(result.detections, claims)) {
      result.ids.push_back(follow(found, claim, step));
    }
    for (const Trail& trail : trails_) {
      if (trail.has_id() && trail.is_shown(seconds_)) result.faces.push_back(trail.face());
    }
    std::ranges::sort(result.faces, {}, &Face::id);
  }

  std::optional<int> follow(const Finding& found, const Claim& claim, double step) {
    const Sighting sighting{frame_, seconds_, static_cast<const Detection&>(found)};
    Trail& trail = claim.trail ? trails_[*claim.trail] : trails_.emplace_back(sighting);
    trail.see(found, sighting, claim.is_firm, step);
    if (!trail.has_id()) {
      if (!(claim.is_certain || trail.has_earned_id()) || is_on_a_face(trail.spot())) return std::nullopt;
      tracks_.emplace_back();
      trail.take_id(static_cast<int>(tracks_.size()));
    }
    tracks_[trail.history().id - 1] = trail.history();
    return trail.history().id;
  }

  // A second box on one face is no second face.
  [[nodiscard]] bool is_on_a_face(const Spot& spot) const {
    return std::ranges::any_of(trails_, [&](const Trail& other) {
      return other.has_id() && other.is_shown(seconds_) && other.spot().overlaps(spot);
    });
  }

  Search search_;
  Options options_;
  TrackerOptions tracking_;
  std::vector<Trail> trails_;
  std::vector<Track> tracks_;
  int frames_since_whole_ = 0;
  // Of the latest frame.
  Size size_;
  double seconds_ = 0;
  std::int64_t frame_ = -1;
};

Tracker::Tracker(Search search, const Options& options, const TrackerOptions& tracking)
    : state_(std::make_unique<State>(std::move(search), options, tracking)) {}
Tracker::Tracker(Tracker&&) noexcept = default;
Tracker& Tracker::operator=(Tracker&&) noexcept = default;
Tracker::~Tracker() = default;

TrackedFrame Tracker::update(const ImageView& image, double seconds, std::optional<std::int64_t> frame) {
  return state_->update(image, seconds, frame);
}

const std::vector<Track>& Tracker::tracks() const { return state_->tracks(); }
void Tracker::set_search(Search search) { state_->set_search(std::move(search)); }

}  // namespace haar
