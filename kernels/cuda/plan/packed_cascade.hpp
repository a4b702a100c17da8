// A cascade's quick form with its corners turned into offsets within a tile, as rows of `int4` texels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cascade/tables.hpp"
#include "kernels/cuda/plan/quick.hpp"
#include "kernels/cuda/plan/tile_layout.hpp"

namespace haar::kernels::cuda {

// A Haar stage's nodes fill slots from a multiple of 32, so that a warp can take a batch of 32 at once. No
// tree spans two batches; the slots that this leaves over vote 0.
struct alignas(16) PackedStage {
  int first_slot;
  int slot_count : 30;
  bool keeps_votes : 1;  // As in `QuickStage`.
  VoteBounds bounds;
};

// A corner's byte offset from its window, above its signed weight.
using Term = std::uint32_t;
inline constexpr int kTermWeightBits = 14;
inline constexpr int kTermOffsetBits = 32 - kTermWeightBits;
inline constexpr int kMostTermWeight = (1 << (kTermWeightBits - 1)) - 1;
inline constexpr int kWordsInReach = (1 << kTermOffsetBits) / sizeof(std::uint32_t);

constexpr Term make_term(int word, int weight) {
  return static_cast<Term>(word * sizeof(std::uint32_t)) << kTermWeightBits |
         static_cast<Term>(weight) << kTermOffsetBits >> kTermOffsetBits;
}
HAAR_HOST_DEVICE constexpr int weight_of(Term term) {
  return static_cast<int>(term << kTermOffsetBits) >> kTermOffsetBits;
}
HAAR_HOST_DEVICE constexpr std::uint32_t bytes_of(Term term) { return term >> kTermWeightBits; }
constexpr int word_of(Term term) { return static_cast<int>(bytes_of(term) / sizeof(std::uint32_t)); }

struct alignas(16) PackedHaarNode {
  std::array<Term, kMaxCorners> terms;
  float threshold;
  std::int32_t left_vote;
  std::int32_t right_vote;
};

// A node counts when its ancestors went the right way. Each has the bit of its slot within the batch.
struct alignas(8) Path {
  std::uint32_t ancestors;
  std::uint32_t gone_left;
};

// A stump's vote is relative to its right leaf, and the bounds allow for that.
struct alignas(16) PackedLbpStump {
  std::array<std::uint16_t, 4> column_bytes;
  std::uint16_t top_words;
  std::uint16_t row_step_words;
  std::int32_t left_vote;
};

// How the lanes of a warp share the work, which decides the best order of a node's terms.
enum class Lanes : std::uint8_t { take_windows, take_nodes };

// Haar nodes come in four copies of `slot_count`, and LBP stumps in two.
HAAR_HOST_DEVICE constexpr int haar_copy(int step, Lanes lanes) {
  return 2 * (step - 1) + static_cast<int>(lanes);
}
HAAR_HOST_DEVICE constexpr int lbp_copy(int step) { return step - 1; }

enum class Method : std::uint8_t { exact, packed_lbp, packed_haar_stumps, packed_haar_trees };

struct PackedCascade {
  Method method = Method::exact;  // With this one, the tables are empty.
  int compiled_cascade = -1;      // Which of `CompiledCascades` it begins with, if any.
  int slot_count = 0;
  int voted_stage_count = 0;        // All, unless the score needs the exact sum or an LBP stage has trees.
  double score_of_vote = 0;         // As in `QuickHaar`.
  std::vector<PackedStage> stages;  // Of an LBP cascade, only those before its first tree.
  std::vector<PackedHaarNode> haar_nodes;
  std::vector<Path> paths;  // By slot.
  std::vector<PackedLbpStump> lbp_stumps;
};

// What a window that passes every stage costs, in node visits.
[[nodiscard]] std::int64_t most_work_a_window(const model::Tables& cascade, const PackedCascade& packed);

[[nodiscard]] PackedCascade pack_cascade(const model::Tables& cascade, const TilePlan& plan);

}  // namespace haar::kernels::cuda
