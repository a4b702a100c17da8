// The options, checked, with every choice that was left open made from the labels.
#pragma once

#include <cstdint>
#include <haardetect/train.hpp>

#include "cascade/draft.hpp"
#include "kernels/train/arithmetic.hpp"

namespace haar::trainer {

struct Recipe {
  TrainingOptions options;  // With its window, depth and size filled in.
  model::Draft start;       // The stages to go on from, if any.
  int objects = 0;          // Labelled boxes.
  int positives = 0;        // Samples for each stage.
  int negatives = 0;
  int picks = 0;           // Of those, about so many take part in the search for a node.
  int probes = 0;          // Features drawn at random for that search.
  double most_pixels = 0;  // Of background, scanned for each stage.

  [[nodiscard]] Size window() const { return options.window; }
  [[nodiscard]] bool has_tilted() const { return options.features == Features::haar_tilted; }
  [[nodiscard]] model::FeatureKind kind() const { return start.kind; }
  [[nodiscard]] int plane_words() const { return (window().width + 1) * (window().height + 1); }
  [[nodiscard]] int row_words() const { return plane_words() * (has_tilted() ? 2 : 1) + 1; }
};

// Throws ArgumentError, or CascadeError for a cascade that cannot be resumed.
[[nodiscard]] Recipe make_recipe(const TrainingSet& set, const TrainingOptions& options);

}  // namespace haar::trainer
