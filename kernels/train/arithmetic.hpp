// What the trainer computes to choose a tree's node. Shared by the host and the device.
//
// Each candidate feature sorts the samples into bins, and the best split is read from the bins' weights.
// Those are integers, so the order of adding cannot matter, and every backend chooses the same node.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "cascade/tables.hpp"
#include "kernels/view_arithmetic.hpp"
#include "kernels/window_arithmetic.hpp"

namespace haar::kernels::train {

// A sample is a row of words: the values of its integrals, and last the bits of its `contrast_norm`.
struct SampleRows {
  const std::uint32_t* words = nullptr;
  int row_words = 0;

  [[nodiscard]] HAAR_HOST_DEVICE const std::uint32_t* row(int sample) const {
    return words + static_cast<std::ptrdiff_t>(sample) * row_words;
  }
};

// A sample that takes part in a search.
struct Pick {
  int sample = 0;
  int weight = 0;
};

// The fast kernels read the picks in blocks that hold each word of so many samples side by side. The picks
// of a class fill whole blocks, the last one with weights of 0.
inline constexpr int kBlockSamples = 64;

// A feature, as places in a sample's row.
struct Probe {
  // Haar: for each rectangle, the two corners that add and the two that subtract.
  // LBP: the grid's top left corner, and the steps to the next corner across and down.
  std::array<std::uint16_t, std::size_t{4} * model::kRectsPerNode> corners;
  std::array<std::int8_t, model::kRectsPerNode> weights;
  float scale;  // Turns a Haar feature into a difference of means, in the window's standard deviations.
};

inline constexpr int kHaarBins = 128;
inline constexpr int kLbpBins = 256;

HAAR_HOST_DEVICE constexpr int bin_count(model::FeatureKind kind) {
  return kind == model::FeatureKind::haar ? kHaarBins : kLbpBins;
}

// Most Haar values lie near 0, so bins widen away from it: they are the leading bits of the float
// `magnitude + kBinOrigin`, which makes 16 to an octave.
inline constexpr float kBinOrigin = 0.25F;
inline constexpr int kBinOriginBits = std::bit_cast<int>(kBinOrigin);
inline constexpr int kBinShift = 19;

HAAR_HOST_DEVICE int haar_bin(float value) {
  const float shifted = std::abs(value) + kBinOrigin;
  const int steps =
      (load_sample<int>(reinterpret_cast<const std::uint8_t*>(&shifted)) - kBinOriginBits) >> kBinShift;
  const int from_middle = steps < kHaarBins / 2 ? steps : kHaarBins / 2 - 1;
  return kHaarBins / 2 + (value < 0 ? ~from_middle : from_middle);
}

// The value that divides a bin from the one before.
inline float haar_bin_start(int bin) {
  const int from_middle = bin - kHaarBins / 2;
  const float magnitude =
      std::bit_cast<float>(kBinOriginBits + (std::abs(from_middle) << kBinShift)) - kBinOrigin;
  return from_middle < 0 ? -magnitude : magnitude;
}

// `word(index)` reads the sample's row.
template <class ReadWord>
HAAR_HOST_DEVICE int bin_of(model::FeatureKind kind, const Probe& probe, float norm, ReadWord word) {
  const auto& at = probe.corners;
  if (kind == model::FeatureKind::lbp) {
    return lbp_code([&](int x, int y) { return word(at[0] + x * at[1] + y * at[2]); });
  }
  const auto term = [&](std::size_t rect) {
    const std::size_t i = 4 * rect;
    return probe.weights[rect] *
           static_cast<int>(word(at[i]) + word(at[i + 1]) - word(at[i + 2]) - word(at[i + 3]));
  };
  const int feature = term(0) + term(1) + (probe.weights[2] != 0 ? term(2) : 0);
  return haar_bin(static_cast<float>(feature) * norm * probe.scale);
}

// What a tree minimises in each of its leaves.
enum class Impurity : std::uint8_t {
  exponential,  // Real AdaBoost's loss, which rewards a side that holds one class alone.
  squared,      // Gentle AdaBoost's.
};

struct ClassWeights {
  int objects = 0;
  int background = 0;

  HAAR_HOST_DEVICE void add(const ClassWeights& more) {
    objects += more.objects;
    background += more.background;
  }
  [[nodiscard]] HAAR_HOST_DEVICE ClassWeights without(const ClassWeights& part) const {
    return {objects - part.objects, background - part.background};
  }
  [[nodiscard]] HAAR_HOST_DEVICE float object_share() const {
    return static_cast<float>(objects) / static_cast<float>(objects + background);
  }
  [[nodiscard]] HAAR_HOST_DEVICE float impurity(Impurity kind) const {
    const float product = static_cast<float>(objects) * static_cast<float>(background);
    if (kind == Impurity::exponential) return std::sqrt(product);
    return product == 0 ? 0 : product / static_cast<float>(objects + background);
  }
};

// What the kernels are asked. The weights of all picks add up to less than 2^31.
struct Question {
  model::FeatureKind kind;
  Impurity impurity;
  int object_blocks;  // The objects' picks come first.
  int blocks;
  ClassWeights total;
};

struct Split {
  float gain = 0;                                                      // The fall in impurity.
  int first_right_bin = 0;                                             // Haar.
  std::array<std::uint32_t, model::kSubsetWordsPerNode> left_codes{};  // LBP.

  bool operator==(const Split&) const = default;
};

// One feature's weights by bin: those of the objects, and then those of the background.
struct Histogram {
  const int* weights;
  int bins;

  [[nodiscard]] HAAR_HOST_DEVICE ClassWeights at(int bin) const {
    return {weights[bin], weights[bins + bin]};
  }
};

HAAR_HOST_DEVICE float gain_of(const Question& question, const ClassWeights& left) {
  const Impurity kind = question.impurity;
  return question.total.impurity(kind) - (left.impurity(kind) + question.total.without(left).impurity(kind));
}

// Where several thresholds tie because the bins between them are empty, the middle one leaves the widest
// margin.
HAAR_HOST_DEVICE Split best_threshold(const Question& question, const Histogram& histogram) {
  Split best;
  ClassWeights left;
  int previous = -1;
  for (int bin = 0; bin < kHaarBins; ++bin) {
    const ClassWeights here = histogram.at(bin);
    if (here.objects + here.background == 0) continue;
    if (const float gain = gain_of(question, left); gain > best.gain) {
      best.gain = gain;
      best.first_right_bin = (previous + bin) / 2 + 1;
    }
    left.add(here);
    previous = bin;
  }
  return best;
}

// The codes whose share of objects is below some cut go left. Moving the cut to the middle of the two sides'
// shares never raises the squared error, and settles quickly, so no sort is needed.
HAAR_HOST_DEVICE Split best_subset(const Question& question, const Histogram& histogram) {
  constexpr int kRounds = 2;
  Split best;
  float cut = question.total.object_share();
  for (int round = 0; round < kRounds; ++round) {
    Split split;
    ClassWeights left;
    for (int word = 0; word < model::kSubsetWordsPerNode; ++word) {
      std::uint32_t codes = 0;
      for (int bit = 0; bit < 32; ++bit) {
        // A code that no sample has goes right, since a lost object costs more than a later rejection.
        const ClassWeights here = histogram.at(32 * word + bit);
        const int goes_left =
            static_cast<float>(here.objects) < cut * static_cast<float>(here.objects + here.background) ? 1
                                                                                                        : 0;
        codes |= static_cast<std::uint32_t>(goes_left) << bit;
        left.add({goes_left * here.objects, goes_left * here.background});
      }
      split.left_codes[word] = codes;
    }
    split.gain = gain_of(question, left);
    if (split.gain <= best.gain) break;
    best = split;
    cut = (left.object_share() + question.total.without(left).object_share()) / 2;
  }
  return best;
}

HAAR_HOST_DEVICE Split best_split(const Question& question, const int* weights) {
  const Histogram histogram{weights, bin_count(question.kind)};
  return question.kind == model::FeatureKind::haar ? best_threshold(question, histogram)
                                                   : best_subset(question, histogram);
}

// A view of one background photo, and its place in the mosaic that the detector scans for negatives.
struct Piece {
  std::size_t photo_offset;  // Among the pixels of all photos.
  int photo_width;
  int photo_height;
  View view;
  int x;
  int y;

  [[nodiscard]] HAAR_HOST_DEVICE GreyPlane photo(const std::uint8_t* all_photos) const {
    return {all_photos + photo_offset, photo_width, photo_height, photo_width};
  }
};

}  // namespace haar::kernels::train
