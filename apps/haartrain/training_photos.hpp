#pragma once

#include <vector>

#include "apps/haartrain/command.hpp"

namespace haar::apps {

/// The photos of a command, every one known to open and to fit its boxes.
struct TrainingPhotos {
  std::vector<Entry> entries;
  std::vector<Labels> labels;
  bool has_pasted_copies = false;

  /// A few of the photos with background, evenly chosen, in colour and reduced to about `cover`.
  [[nodiscard]] std::vector<Photo> some_backgrounds(Size cover) const;
  [[nodiscard]] std::size_t objects() const;
};

TrainingPhotos read_training_photos(const TrainCommand& command, int threads);

}  // namespace haar::apps
