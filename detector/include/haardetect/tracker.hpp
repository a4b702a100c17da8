#pragma once

#include <haardetect/export.h>

#include <cstdint>
#include <haardetect/search.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace haar {

struct TrackerOptions {
  /// Scans the whole of every Nth frame, and in between only around what it follows.
  int every = 1;
  /// Takes only the largest detection of each frame.
  bool biggest = false;
};

/// A followed face, or whatever else the cascade finds: its latest finding, with the box smoothed.
struct Face : Finding {
  int id = 0;         ///< Counts from 1, and is never used again.
  bool seen = false;  ///< Whether it was found in this frame. One that is missing stays for a moment.
  bool best = false;  ///< Whether this is its clearest frame so far, and so the one to keep a picture of.

  friend bool operator==(const Face& a, const Face& b) {
    return static_cast<const Finding&>(a) == b && a.id == b.id && a.seen == b.seen && a.best == b.best;
  }
  friend bool operator!=(const Face& a, const Face& b) { return !(a == b); }
};

struct TrackedFrame {
  std::vector<Face> faces;              ///< By id.
  std::vector<Finding> detections;      ///< As they were found, stray ones included.
  std::vector<std::optional<int>> ids;  ///< For each detection, the id of its face if it has one yet.
  std::vector<int> ended;               ///< The ids that were given up with this frame.
};

struct Sighting {
  std::int64_t frame = 0;
  double seconds = 0;
  Detection detection;

  friend bool operator==(const Sighting& a, const Sighting& b) {
    return a.frame == b.frame && a.seconds == b.seconds && a.detection == b.detection;
  }
  friend bool operator!=(const Sighting& a, const Sighting& b) { return !(a == b); }
};

/// The history of one id.
struct Track {
  int id = 0;
  Sighting first;  ///< It may precede the frame in which the id was given.
  Sighting last;
  Sighting best;  ///< The one with the most neighbours since the id was given.
  std::int64_t sightings = 0;

  friend bool operator==(const Track& a, const Track& b) {
    return a.id == b.id && a.first == b.first && a.last == b.last && a.best == b.best &&
           a.sightings == b.sightings;
  }
  friend bool operator!=(const Track& a, const Track& b) { return !(a == b); }
};

/// Follows faces through the frames of one video. One thread at a time may use it; the trackers of
/// several videos may share a search.
class HAARDETECT_EXPORT Tracker {
 public:
  explicit Tracker(Search search = Search(), const Options& options = {},
                   const TrackerOptions& tracking = {});
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  /// Takes the next frame and its time. A time before the previous one ends every track. `frame` is the
  /// frame's number in `tracks()`; unset, it counts from 0. A call that throws an `Error` changes nothing.
  TrackedFrame update(const ImageView& image, double seconds,
                      std::optional<std::int64_t> frame = std::nullopt);

  /// Takes any type that `ImageAdapter` knows, as `cv::Mat` with <haardetect/opencv.hpp>.
  template <class Image, class = decltype(ImageAdapter<Image>::results({}))>
  TrackedFrame update(const Image& image, double seconds, std::optional<std::int64_t> frame = std::nullopt) {
    return update(ImageAdapter<Image>::view(image), seconds, frame);
  }

  /// Every id that has been given, in order.
  [[nodiscard]] const std::vector<Track>& tracks() const;

  /// Goes on with another search, as one on another backend.
  void set_search(Search search);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace haar
