// How well a search finds labelled objects.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "apps/common/finder.hpp"
#include "apps/haarscore/curve.hpp"
#include "apps/haarscore/matching.hpp"
#include "apps/labels/entry.hpp"

namespace haar::apps {

/// A missed object or a false box.
struct Mistake {
  std::size_t entry = 0;
  Region region;
  int neighbors = 0;
};

struct Score {
  std::size_t photos = 0;
  std::size_t backgrounds = 0;  ///< The photos in which a box can be false.
  Tally tally = {};             ///< At the search's own --min-neighbors, as the mistakes are.
  Curve curve = {};
  std::vector<Mistake> misses = {};       ///< The largest first.
  std::vector<Mistake> false_boxes = {};  ///< Those with the most neighbours first.

  /// Precision, and with it a best setting, needs both objects to find and room for false boxes.
  [[nodiscard]] bool weighs_errors() const { return curve.objects > 0 && backgrounds > 0; }
  [[nodiscard]] Tally best() const { return curve.best(tally.min_neighbors); }
};

class Scorer {
 public:
  /// Throws for a bad cascade or option.
  explicit Scorer(const SearchOptions& search, double overlap = kDefaultOverlap);

  [[nodiscard]] Score score(std::span<const Entry> entries) const;

  [[nodiscard]] Size window() const { return window_; }
  [[nodiscard]] int threads() const { return grouped_.threads(); }

 private:
  struct Hit {
    Region region;
    int neighbors = 0;
  };

  [[nodiscard]] std::vector<Hit> find(const Finder& finder, const SearchedPixels& pixels,
                                      const Labels& labels) const;
  [[nodiscard]] std::vector<Hit> reported(std::vector<Hit> hits, int min_neighbors) const;
  [[nodiscard]] Errors errors_of(const std::vector<Hit>& hits, const Labels& labels) const;
  [[nodiscard]] Score score_one(const Entry& entry, std::size_t index) const;

  SearchOptions search_;
  double overlap_;
  Finder grouped_;
  std::optional<Finder> raw_;
  Size window_;
};

/// Whole lines on the score, for people.
std::string summary_of(const Score& score);

}  // namespace haar::apps
