#pragma once

#include <haardetect/search.hpp>
#include <vector>

#include "apps/common/options.hpp"
#include "apps/common/picture.hpp"

namespace haar::apps {

/// A detector that searches as the command line says. Any number of threads may use it.
class Finder {
 public:
  /// Throws for a bad cascade, option or backend, so that no picture is blamed for it.
  explicit Finder(SearchOptions options);

  [[nodiscard]] std::vector<Finding> find(const Picture& picture) const;
  /// The same for a picture that shows an `original` of that size, reduced by `zoom`. The limits on size and
  /// the boxes are in the original's pixels.
  [[nodiscard]] std::vector<Finding> find(const Picture& picture, Size original, double zoom) const;

  [[nodiscard]] bool needs_opencv_pixels() const { return options_.needs_opencv_pixels; }
  /// How far an image may be reduced before the smallest object searched for is smaller than the window.
  [[nodiscard]] double least_zoom(Size image) const;

  /// The same search on another backend.
  [[nodiscard]] Finder on(Backend backend) const;

  [[nodiscard]] Backend backend() const { return search_.backend(); }
  [[nodiscard]] int threads() const { return search_.threads(); }

 private:
  [[nodiscard]] std::vector<Finding> search(const Picture& picture, const Options& options) const;
  [[nodiscard]] std::vector<Finding> search_reduced(const Picture& picture, Size original, double zoom) const;

  SearchOptions options_;
  SearchPlan plan_;
  Search search_;
};

}  // namespace haar::apps
