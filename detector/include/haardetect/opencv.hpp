// Detection on OpenCV's images, and what OpenCV 5 dropped. It needs OpenCV's core module, and the library
// itself none. C++11 is enough for `detect` and this file; from C++17 on it adds <haardetect/haardetect.hpp>.
#pragma once

#include <algorithm>
#include <haardetect/opencv_images.hpp>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace haar {
namespace detail {

// Writes a node's content as the XML that it could have been read from.
inline void write_xml(std::ostream& xml, const cv::FileNode& node) {
  if (node.isInt() || node.isReal()) {
    xml << node.real() << ' ';
  } else if (node.isString()) {
    for (const char letter : node.string()) xml << (letter == '<' || letter == '&' ? '?' : letter);
  } else {
    for (const cv::FileNode& child : node) {
      const bool has_tag = node.isMap() || child.isMap() || child.isSeq();
      const std::string name = node.isMap() ? child.name() : "_";
      if (has_tag) xml << '<' << name << '>';
      write_xml(xml, child);
      if (has_tag) xml << "</" << name << '>';
    }
  }
}

// Runs the work, and throws the library's errors as OpenCV throws its own.
template <class Work>
std::vector<Detection> with_opencv_errors(const Work& work) try {
  return work();
} catch (const ArgumentError& error) {
  CV_Error(cv::Error::StsAssert, error.what());
} catch (const DeviceError& error) {
  CV_Error(cv::Error::GpuApiCallError, error.what());
}

}  // namespace detail

/// Values for the `flags` of `detectMultiScale`. They change nothing, here or in OpenCV 4.
enum : int {
  CASCADE_DO_CANNY_PRUNING = 1,
  CASCADE_SCALE_IMAGE = 2,
  CASCADE_FIND_BIGGEST_OBJECT = 4,
  CASCADE_DO_ROUGH_SEARCH = 8,
};

// NOLINTBEGIN(readability-identifier-naming, modernize-use-ranges): OpenCV's names, in C++11.

/// Stands in for `cv::CascadeClassifier`, with its results on one thread, and its `cv::Exception` in place
/// of an `Error`. Any number of threads may detect with one classifier at once.
class CascadeClassifier {
 public:
  CascadeClassifier() = default;
  CascadeClassifier(const std::string& name_or_path) { load(name_or_path); }

  /// Takes a file or a built-in name. A failure leaves the classifier empty, and `load_error` says why.
  bool load(const std::string& name_or_path) { return replace(Bridge::load, name_or_path); }

  /// Likewise from the first top-level node of a `cv::FileStorage`, which need not outlive the call.
  bool read(const cv::FileNode& node) {
    std::ostringstream xml;
    xml.imbue(std::locale::classic());
    xml.precision(std::numeric_limits<double>::max_digits10);
    detail::write_xml(xml, node);
    return replace(Bridge::from_memory, "<opencv_storage><_>" + xml.str() + "</_></opencv_storage>");
  }

  bool empty() const { return !bridge_.detector; }
  const std::string& load_error() const { return load_error_; }

  cv::Size getOriginalWindowSize() const { return {loaded().window.width, loaded().window.height}; }
  /// 0 for Haar features, and 1 for LBP.
  int getFeatureType() const { return loaded().is_lbp ? 1 : 0; }
  /// Never, as in OpenCV 4: loading converts the old format.
  bool isOldFormatCascade() const {
    loaded();
    return false;
  }

  void detectMultiScale(cv::InputArray image, std::vector<cv::Rect>& objects, double scale_factor = 1.1,
                        int min_neighbors = 3, int /*flags*/ = 0, cv::Size min_size = {},
                        cv::Size max_size = {}) const {
    find(image, objects, scale_factor, min_neighbors, min_size, max_size);
  }

  void detectMultiScale(cv::InputArray image, std::vector<cv::Rect>& objects, std::vector<int>& neighbors,
                        double scale_factor = 1.1, int min_neighbors = 3, int /*flags*/ = 0,
                        cv::Size min_size = {}, cv::Size max_size = {}) const {
    const std::vector<Detection> found =
        find(image, objects, scale_factor, min_neighbors, min_size, max_size);
    neighbors.clear();
    for (const Detection& detection : found) neighbors.push_back(detection.neighbors);
  }

  /// Without `output_reject_levels`, it leaves the levels and weights empty.
  void detectMultiScale(cv::InputArray image, std::vector<cv::Rect>& objects, std::vector<int>& reject_levels,
                        std::vector<double>& level_weights, double scale_factor = 1.1, int min_neighbors = 3,
                        int /*flags*/ = 0, cv::Size min_size = {}, cv::Size max_size = {},
                        bool output_reject_levels = false) const {
    const std::vector<Detection> found =
        find(image, objects, scale_factor, min_neighbors, min_size, max_size);
    reject_levels.clear();
    level_weights.clear();
    if (!output_reject_levels) return;
    reject_levels.assign(found.size(), bridge_.stage_count);
    for (const Detection& detection : found) level_weights.push_back(detection.score);
  }

 private:
  bool replace(Bridge (*load_from)(const std::string&), const std::string& source) {
    bridge_ = Bridge();
    try {
      bridge_ = load_from(source);
      load_error_.clear();
    } catch (const Error& error) {
      load_error_ = error.what();
    }
    return !empty();
  }

  const Bridge& loaded() const {
    if (empty()) CV_Error(cv::Error::StsAssert, "the classifier is empty: " + load_error_);
    return bridge_;
  }

  std::vector<Detection> find(cv::InputArray image, std::vector<cv::Rect>& objects, double scale_factor,
                              int min_neighbors, Size min_size, Size max_size) const {
    Options options;
    options.scale_factor = scale_factor;
    options.min_neighbors = min_neighbors;
    options.min_size = min_size;
    options.max_size = max_size;
    options.order = Order::scan;
    options.lenient = true;
    std::vector<Detection> found =
        detail::with_opencv_errors([&] { return loaded().detect(detail::HeldImage(image).image, options); });
    objects = detail::rects_of(found);
    return found;
  }

  Bridge bridge_;
  std::string load_error_ = "no cascade was loaded";
};

/// Stands in for `cv::groupRectangles`. `weights` gets each group's count; or, if it and `level_weights` come
/// with a value for each rectangle, the two get each group's highest level and its highest weight there.
inline void groupRectangles(std::vector<cv::Rect>& rects, int threshold, double eps,
                            std::vector<int>* weights, std::vector<double>* level_weights) {
  if (threshold <= 0 || rects.empty()) {
    if (weights && !level_weights) weights->assign(rects.size(), 1);
    return;
  }
  using Level = std::pair<int, double>;
  const Level least(0, std::numeric_limits<double>::min());
  const bool has_levels =
      weights != nullptr && level_weights != nullptr && !weights->empty() && !level_weights->empty();
  std::vector<Level> levels(rects.size(), least);
  if (has_levels) {
    CV_Assert(weights->size() >= rects.size() && level_weights->size() >= rects.size());
    for (std::size_t i = 0; i < rects.size(); ++i) {
      levels[i] = std::max(least, Level((*weights)[i], (*level_weights)[i]));
    }
  }

  // A group keeps its highest score, so each hit's score is the rank of its level.
  std::vector<Level> ranked = levels;
  std::sort(ranked.begin(), ranked.end());
  std::vector<Detection> hits(rects.size());
  for (std::size_t i = 0; i < rects.size(); ++i) {
    hits[i].box.x = rects[i].x;
    hits[i].box.y = rects[i].y;
    hits[i].box.width = rects[i].width;
    hits[i].box.height = rects[i].height;
    const auto rank = std::lower_bound(ranked.begin(), ranked.end(), levels[i]) - ranked.begin();
    hits[i].score = static_cast<double>(rank);
  }
  const std::vector<Detection> groups =
      detail::with_opencv_errors([&] { return group_boxes(std::move(hits), threshold, eps); });

  rects = detail::rects_of(groups);
  if (weights) weights->clear();
  if (level_weights) level_weights->clear();
  for (const Detection& group : groups) {
    const Level& level = ranked[static_cast<std::size_t>(group.score)];
    if (weights) weights->push_back(has_levels ? level.first : group.neighbors);
    if (level_weights) level_weights->push_back(level.second);
  }
}

inline void groupRectangles(std::vector<cv::Rect>& rects, int threshold, double eps = 0.2) {
  haar::groupRectangles(rects, threshold, eps, nullptr, nullptr);
}

inline void groupRectangles(std::vector<cv::Rect>& rects, std::vector<int>& weights, int threshold,
                            double eps = 0.2) {
  haar::groupRectangles(rects, threshold, eps, &weights, nullptr);
}

inline void groupRectangles(std::vector<cv::Rect>& rects, std::vector<int>& reject_levels,
                            std::vector<double>& level_weights, int threshold, double eps = 0.2) {
  haar::groupRectangles(rects, threshold, eps, &reject_levels, &level_weights);
}

// NOLINTEND(readability-identifier-naming, modernize-use-ranges)

}  // namespace haar
