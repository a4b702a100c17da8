// A cascade's quick form with its corners turned into offsets within a tile, as rows of `int4` texels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cascade/tables.hpp"
#include "kernels/cuda/plan/quick.hpp"
#include "kernels/cuda/plan/tile_layout.hpp"

namespace haar::kernels::cuda {

// A stage's nodes fill slots from a multiple of 32, so that a warp can take a batch of 32 at once. No tree
// spans two batches; the slots that this leaves over vote 0.
struct alignas(16) PackedStage {
  int first_slot;
  unsigned slot_count : 31;
  unsigned keeps_votes : 1;  // As in `QuickStage`.
  VoteBounds bounds;
};

// A corner's signed weight, above its byte offset from its window.
using Term = std::uint32_t;
inline constexpr int kTermOffsetBits = 18;
inline constexpr int kMostTermWeight = (1 << (31 - kTermOffsetBits)) - 1;
inline constexpr int kWordsInReach = (1 << kTermOffsetBits) / sizeof(std::uint32_t);

constexpr Term make_term(int word, int weight) {
  return static_cast<Term>(weight) << kTermOffsetBits | static_cast<Term>(word * sizeof(std::uint32_t));
}
HAAR_HOST_DEVICE constexpr int weight_of(Term term) { return static_cast<int>(term) >> kTermOffsetBits; }
HAAR_HOST_DEVICE constexpr std::uint32_t bytes_of(Term term) { return term & ((1U << kTermOffsetBits) - 1); }
constexpr int word_of(Term term) { return static_cast<int>(bytes_of(term) / sizeof(std::uint32_t)); }

// Enough for every feature that OpenCV's trainers make. A cascade that needs more is *wide*.
inline constexpr int kUsualCorners = 9;

template <int kCorners>
struct alignas(16) PackedHaarNode {
  std::array<Term, kCorners> terms;
  float threshold;
  std::int32_t vote;
  Path path;
};

struct alignas(16) PackedLbpNode {
  // The fourth column lies as far from the second as the third from the first.
  std::array<std::uint16_t, 3> column_bytes;
  std::uint16_t top_words;
  std::uint16_t row_step_words;
  Path path;
  std::int32_t vote;
};

// How the lanes of a warp share the work, which decides the best order of a Haar node's terms.
enum class Sharing : std::uint8_t { by_window, by_node };

// Haar nodes come in four copies of `slot_count`, and LBP nodes in two.
HAAR_HOST_DEVICE constexpr int haar_copy(int step, Sharing sharing) {
  return 2 * (step - 1) + static_cast<int>(sharing);
}
HAAR_HOST_DEVICE constexpr int lbp_copy(int step) { return step - 1; }

enum class Method : std::uint8_t { exact, haar, wide_haar, lbp };

struct PackedCascade {
  Method method = Method::exact;  // With this one, the rest is empty.
  QuickCascade quick;
  int slot_count = 0;
  int first_long_stage = 0;
  std::vector<PackedStage> stages;  // One more than `quick` has: the last one holds the fine votes.
  std::vector<PackedHaarNode<kUsualCorners>> haar_nodes;
  std::vector<PackedHaarNode<kMaxCorners>> wide_haar_nodes;
  std::vector<PackedLbpNode> lbp_nodes;
  std::vector<std::uint32_t> subsets;  // As in `Tables`, but by slot.
};

// What a window that passes every stage costs, in node visits.
[[nodiscard]] std::int64_t most_work_a_window(const model::Tables& cascade, const PackedCascade& packed,
                                              int f64_slowdown);

[[nodiscard]] PackedCascade pack_cascade(const model::Tables& cascade, const TilePlan& plan);

}  // namespace haar::kernels::cuda
