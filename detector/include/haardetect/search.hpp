#pragma once

#include <haardetect/export.h>

#include <haardetect/detector.hpp>
#include <memory>
#include <vector>

namespace haar {

/// Which cascades a search runs, and on which views of the image.
struct SearchPlan {
  std::vector<Cascade> cascades = {};  ///< None means the default one.
  std::vector<double> angles = {};     ///< The tilts to look for, in degrees clockwise. None means upright.
  bool mirror = false;                 ///< Also looks for the mirror image of what each cascade knows.
  bool thorough = false;               ///< Combines several nearby views: slower, and more accurate.
  std::vector<Cascade> within = {};    ///< Each is run inside each finding, to give its parts.
};

/// A detection, and what found it. The object's outline is `box` turned by `angle` about its centre.
/// A box that is not turned lies within the image; a turned one has its centre there.
struct Finding : Detection {
  double angle = 0;  ///< One of the plan's, brought into the range above -180 and up to 180.
  bool mirrored = false;
  int cascade = 0;                  ///< An index into the plan's `cascades`, or for a part into `within`.
  std::vector<Finding> parts = {};  ///< In the image's coordinates too, and at the same angle.

  friend bool operator==(const Finding& a, const Finding& b) {
    return static_cast<const Detection&>(a) == b && a.angle == b.angle && a.mirrored == b.mirrored &&
           a.cascade == b.cascade && a.parts == b.parts;
  }
  friend bool operator!=(const Finding& a, const Finding& b) { return !(a == b); }
};

/// Finds what one plain scan misses: tilted, mirrored and differently trained objects, and their parts.
/// Every backend gives the same findings, and one cascade on the upright view gives those of a `Detector`.
/// Any number of threads may use one search at once, and copies share its memory and threads.
class HAARDETECT_EXPORT Search {
 public:
  explicit Search(const SearchPlan& plan = {}, const Settings& settings = {});

  /// One finding for each object, from the view and cascade with the most neighbours; or with
  /// `min_neighbors` 0, every raw hit. The limits on size do not apply to parts.
  [[nodiscard]] std::vector<Finding> find(const ImageView& image, const Options& options = {},
                                          const Checkpoint& checkpoint = {}) const;

  /// Takes any type that `ImageAdapter` knows, as `cv::Mat` with <haardetect/opencv.hpp>.
  template <class Image, class = decltype(ImageAdapter<Image>::results({}))>
  [[nodiscard]] std::vector<Finding> find(const Image& image, const Options& options = {},
                                          const Checkpoint& checkpoint = {}) const {
    return find(ImageAdapter<Image>::view(image), options, checkpoint);
  }

  /// `cpu` or `cuda`. Where the choice is automatic, the one that took the latest image.
  [[nodiscard]] Backend backend() const;
  [[nodiscard]] int threads() const;

 private:
  class State;
  std::shared_ptr<const State> state_;
};

}  // namespace haar
