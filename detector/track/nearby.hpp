// Searching only around a place in a frame.
#pragma once

#include <haardetect/search.hpp>
#include <span>
#include <vector>

#include "detector/track/trail.hpp"

namespace haar::track {

class Nearby {
 public:
  // Borrows the search and the pixels.
  Nearby(const Search& search, const ImageView& image, const Options& options);

  // What lies around the trails at about their sizes, each object once.
  [[nodiscard]] std::vector<Finding> find(std::span<const Trail> trails) const;
  // Whether the mirror image has an object there too.
  [[nodiscard]] bool is_in_mirror_too(const Spot& spot) const;

 private:
  [[nodiscard]] std::vector<Finding> find_around(const Spot& spot, int attempts) const;
  [[nodiscard]] Box area_around(const Spot& spot, double margin) const;
  [[nodiscard]] ImageView view_of(const Box& area) const;
  [[nodiscard]] Options options_for(const Spot& spot) const;

  const Search* search_;
  ImageView image_;
  Options options_;
};

}  // namespace haar::track
