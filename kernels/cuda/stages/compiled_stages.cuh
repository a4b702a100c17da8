// The first stages of a face cascade with every offset, weight and threshold an immediate operand, and
// corners that several nodes share loaded once. Later stages come from the packed tables.
#pragma once

#include <utility>

#include "kernels/cuda/compiled_cascades.hpp"
#include "kernels/cuda/stages/packed_stages.cuh"

namespace haar::kernels::cuda {

// nvcc keeps a copy of a whole table for each constant expression that reads it, so each node is read once.
template <class Cascade, int kIndex>
inline constexpr QuickNode kNodeOf = Cascade::kNodes[kIndex];

template <class Cascade>
class CompiledStages : public PackedHaarStages<Cascade::kHasTrees> {
  using Packed = PackedHaarStages<Cascade::kHasTrees>;

  static constexpr TileNeeds kNeeds = Cascade::kNeeds;

 public:
  static constexpr int kCompiledStages = static_cast<int>(Cascade::kStages.size());

  using Packed::least_busy_lanes;
  using Packed::node_count;
  using Packed::passes;

  HAAR_DEVICE static void state_constants(Tile& tile) {
    constexpr TileNeeds kKnown = kNeeds;
    const TileLayout of_any_height = make_tile_layout(kKnown, tile.step(), kLeastTileRows);
    tile.needs = kKnown;
    tile.layout.pitch = of_any_height.pitch;
    tile.layout.odd_columns_offset = of_any_height.odd_columns_offset;
  }

  template <int kStage>
  HAAR_DEVICE static bool passes(const CascadeTextures& cascade, FixedStage<kStage> /*stage*/,
                                 const Window& window, bool active, int& votes) {
    constexpr QuickStage kQuick = Cascade::kStages[kStage];
    constexpr std::make_integer_sequence<int, kQuick.node_count> kEachNode;
    votes += window.layout->step == 1 ? stage_votes<1, kQuick.first_node>(window, kEachNode)
                                      : stage_votes<2, kQuick.first_node>(window, kEachNode);
    return settle_votes(cascade, kStage, kQuick, window, active, votes);
  }

  template <int kStage>
  HAAR_DEVICE static int least_busy_lanes(FixedStage<kStage> /*stage*/) {
    return kLeastBusyLanesCompiled;
  }

  template <int kStage>
  HAAR_DEVICE static int node_count(const CascadeTextures& /*cascade*/, FixedStage<kStage> /*stage*/) {
    constexpr int kCount = Cascade::kStages[kStage].node_count;
    return kCount;
  }

 private:
  template <int kStep, int kFirst, int... kIndex>
  HAAR_DEVICE static int stage_votes(const Window& window, std::integer_sequence<int, kIndex...> /*nodes*/) {
    std::array<bool, sizeof...(kIndex)> goes_left;
    // Starting from the roots' right votes leaves a stump one conditional addition.
    constexpr int kStart =
        ((kNodeOf<Cascade, kFirst + kIndex>.parent < 0 ? kNodeOf<Cascade, kFirst + kIndex>.right_vote : 0) +
         ...);
    int votes = kStart;
    ((goes_left[kIndex] = node_goes_left<kStep, kFirst + kIndex>(window),
      add_vote<kFirst, kFirst + kIndex>(goes_left, votes)),
     ...);
    return votes;
  }

  template <int kStep, int kNode>
  HAAR_DEVICE static bool node_goes_left(const Window& window) {
    static_assert(!kNodeOf<Cascade, kNode>.tilted, "where the tilted plane lies is known only at run time");
    constexpr float kThreshold = kNodeOf<Cascade, kNode>.threshold;
    constexpr std::make_integer_sequence<int, kNodeOf<Cascade, kNode>.corner_count> kEachCorner;
    return feature_goes_left(feature<kStep, kNode>(window, kEachCorner), kThreshold, window);
  }

  template <int kStep, int kNode, int... kCorner>
  HAAR_DEVICE static std::uint32_t feature(const Window& window,
                                           std::integer_sequence<int, kCorner...> /*all*/) {
    return (term<kStep, kNodeOf<Cascade, kNode>.corners[kCorner]>(window) + ...);
  }

  template <int kStep, Corner kCorner>
  HAAR_DEVICE static std::uint32_t term(const Window& window) {
    constexpr int kOffset = make_tile_layout(kNeeds, kStep, kLeastTileRows).offset(kCorner.x, kCorner.y);
    return static_cast<std::uint32_t>(kCorner.weight) * window.at(kOffset);
  }

  template <int kFirst, int kNode, class Outcomes>
  HAAR_DEVICE static void add_vote(const Outcomes& goes_left, int& votes) {
    constexpr int kLeft = kNodeOf<Cascade, kNode>.left_vote;
    constexpr int kRight = kNodeOf<Cascade, kNode>.right_vote;
    if constexpr (kNodeOf<Cascade, kNode>.parent < 0) {
      if (goes_left[kNode - kFirst]) votes += kLeft - kRight;
    } else if (is_reached<kFirst, kNode>(goes_left)) {
      votes += goes_left[kNode - kFirst] ? kLeft : kRight;
    }
  }

  template <int kFirst, int kNode, class Outcomes>
  HAAR_DEVICE static bool is_reached(const Outcomes& goes_left) {
    constexpr int kParent = kNodeOf<Cascade, kNode>.parent;
    if constexpr (kParent < 0) {
      return true;
    } else {
      constexpr bool kIsLeftChild = kNodeOf<Cascade, kNode>.is_left_child;
      return goes_left[kParent - kFirst] == kIsLeftChild && is_reached<kFirst, kParent>(goes_left);
    }
  }
};

}  // namespace haar::kernels::cuda
