#pragma once

#include <cstdint>
#include <haardetect/tracker.hpp>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "apps/common/stopwatch.hpp"
#include "apps/haarcam/command.hpp"
#include "apps/haarcam/feed.hpp"
#include "apps/haarcam/pixels.hpp"
#include "apps/haarcam/recorder.hpp"
#include "apps/haarcam/stills.hpp"

namespace haar::apps {

/// The search that the options ask for. Throws for a bad cascade, option or backend.
Search make_search(const SearchOptions& options);

struct Outcome {
  cv::Mat marked;  ///< BGR, if it was wanted or recorded.
  std::size_t faces = 0;
  double search_seconds = 0;
};

/// Follows the faces of one source, and prints and writes what the command asks for.
class Follower {
 public:
  /// Borrows the command and its source, and starts reading.
  Follower(const CameraCommand& command, const Source& source, const Search& search,
           const DecoderSettings& decoder, std::optional<Crops> crops);

  /// Whether the source has ended, enough frames are done, or the program is interrupted.
  [[nodiscard]] bool is_done() const;
  /// The next frame, if it comes within a moment.
  std::optional<Frame> take();
  Outcome process(Frame& frame, bool wants_picture);
  /// Completes the files.
  void finish();

  /// Throws if it cannot.
  void seek(double seconds);
  void switch_backend();

  [[nodiscard]] Backend backend() const { return search_.backend(); }
  [[nodiscard]] const std::vector<Track>& tracks() const { return tracker_.tracks(); }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  /// How fast it went, in words.
  [[nodiscard]] std::string stats() const;

 private:
  TrackedFrame track(Frame& frame);

  const CameraCommand* command_;
  const Source* source_;
  Search search_;
  Tracker tracker_;
  Pixels pixels_;
  std::optional<Recorder> recorder_;
  std::optional<Crops> crops_;
  Feed feed_;
  std::shared_ptr<const SourceFacts> facts_;  // Null until the first frame.
  bool searches_on_gpu_ = true;

  std::int64_t frames_ = 0;
  std::int64_t dropped_ = 0;
  const char* decoding_ = "";  // Of the latest frame, in words.
  double search_seconds_ = 0;
  double busy_seconds_ = 0;
  Stopwatch since_first_frame_;
};

}  // namespace haar::apps
