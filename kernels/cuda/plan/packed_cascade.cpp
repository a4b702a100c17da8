#include "kernels/cuda/plan/packed_cascade.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>
#include <tuple>

#include "kernels/cuda/compiled_cascades.hpp"
#include "kernels/cuda/plan/bank_order.hpp"

namespace haar::kernels::cuda {
namespace {

bool weights_fit_terms(const model::QuickHaar& quick) {
  return std::ranges::all_of(quick.nodes, [](const model::QuickNode& node) {
    return std::ranges::all_of(node.corners, [](const model::Corner& corner) {
      return std::abs(corner.weight) < 1 << (kTermWeightBits - 1);
    });
  });
}

template <class... Compiled>
int find_compiled(const model::Tables& cascade, const model::QuickHaar& quick,
                  std::tuple<Compiled...> /*all*/) {
  const std::array matches{(cascade.window_width == Compiled::kWindowWidth &&
                            cascade.window_height == Compiled::kWindowHeight && !cascade.has_tilted &&
                            has_trees(quick.nodes) == has_trees(Compiled::kNodes) &&
                            quick.begins_with(Compiled::kStages, Compiled::kNodes))...};
  const auto match = std::ranges::find(matches, true);
  return match == matches.end() ? -1 : static_cast<int>(match - matches.begin());
}

// Fills in the stages and returns each node's slot.
std::vector<int> assign_slots(const model::Tables& cascade, const model::QuickHaar& quick,
                              PackedCascade& packed) {
  std::vector<int> slots;
  int next = 0;
  for (const model::QuickStage& stage : quick.stages) {
    const int first_slot = next;
    for (const model::QuickNode& node : std::span(quick.nodes).subspan(stage.first_node, stage.node_count)) {
      if (node.parent < 0 && next % kLanes + cascade.max_tree_nodes > kLanes) next = round_up(next, kLanes);
      slots.push_back(next++);
    }
    packed.stages.push_back({first_slot, next - first_slot, stage.bounds});
    next = round_up(next, kLanes);
  }
  packed.slot_count = next;
  return slots;
}

PackedHaarNode pack_node(const model::QuickNode& node, const TileLayout& layout) {
  PackedHaarNode packed{{}, node.threshold, node.left_vote, node.right_vote};
  for (int i = 0; i < node.corner_count; ++i) {
    const model::Corner& corner = node.corners[i];
    const int word = layout.offset(corner.x, corner.y) + (node.tilted ? layout.tilted_offset : 0);
    const auto weight = static_cast<Term>(corner.weight) & ((1U << kTermWeightBits) - 1);
    packed.terms[i] = static_cast<Term>(word * sizeof(std::uint32_t)) << kTermWeightBits | weight;
  }
  return packed;
}

PackedCascade pack_haar(const model::Tables& cascade, const model::QuickHaar& quick, const TilePlan& plan) {
  PackedCascade packed;
  packed.method = has_trees(quick.nodes) ? Method::packed_haar_trees : Method::packed_haar_stumps;
  packed.compiled_cascade = find_compiled(cascade, quick, model::CompiledCascades());
  const std::vector<int> slots = assign_slots(cascade, quick, packed);
  const auto slot_count = static_cast<std::size_t>(packed.slot_count);

  packed.paths.resize(slot_count);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const model::QuickNode& node = quick.nodes[i];
    if (node.parent < 0) continue;
    const Path above = packed.paths[slots[node.parent]];
    const std::uint32_t parent = 1U << (slots[node.parent] % kLanes);
    packed.paths[slots[i]] = {above.ancestors | parent, above.gone_left | (node.is_left_child ? parent : 0)};
  }

  packed.haar_nodes.resize(4 * slot_count);
  for (const TileLayout& layout : plan.layouts) {
    const auto copy = [&](Lanes lanes) {
      return std::span(packed.haar_nodes).subspan(haar_copy(layout.step, lanes) * slot_count, slot_count);
    };
    for (std::size_t i = 0; i < slots.size(); ++i) {
      copy(Lanes::take_windows)[slots[i]] = copy(Lanes::take_nodes)[slots[i]] =
          pack_node(quick.nodes[i], layout);
    }
    order_terms_by_bank(copy(Lanes::take_nodes));
  }
  return packed;
}

PackedCascade pack_lbp_stumps(const model::Tables& cascade, const TilePlan& plan) {
  const model::Votes votes = model::to_votes(cascade);
  PackedCascade packed;
  packed.method = Method::packed_lbp;
  packed.slot_count = static_cast<int>(cascade.nodes.size());
  for (const model::Stage& stage : cascade.stages) {
    model::VoteBounds bounds = votes.of_stage[packed.stages.size()];
    for (const model::Node& stump : cascade.nodes.subspan(stage.first_node, stage.tree_count)) {
      bounds.reject_below -= votes.of_leaf[~stump.right];
      bounds.accept_from -= votes.of_leaf[~stump.right];
    }
    packed.stages.push_back({stage.first_node, stage.tree_count, bounds});
  }
  for (const TileLayout& layout : plan.layouts) {
    const auto column = [&](int x) {
      return static_cast<std::uint16_t>(layout.offset(x, 0) * sizeof(std::uint32_t));
    };
    const auto row = [&](int y) { return static_cast<std::uint16_t>(layout.offset(0, y)); };
    for (std::size_t i = 0; i < cascade.nodes.size(); ++i) {
      const auto [x, y, width, height] = cascade.rects[i];
      const model::Node& stump = cascade.nodes[i];
      packed.lbp_stumps.push_back(
          {{column(x), column(x + width), column(x + 2 * width), column(x + 3 * width)},
           row(y),
           row(height),
           votes.of_leaf[~stump.left] - votes.of_leaf[~stump.right]});
    }
  }
  return packed;
}

}  // namespace

PackedCascade pack_cascade(const model::Tables& cascade, const TilePlan& plan) {
  // Each stage is padded to a whole batch, which would swell thousands of tiny ones.
  constexpr std::size_t kMostStages = 1000;
  constexpr int kWordsInReach = 1 << 16;
  if (!plan.planes_in_shared_memory || plan.plane_words() > kWordsInReach ||
      cascade.stages.size() > kMostStages)
    return {};
  if (cascade.kind == model::FeatureKind::lbp && cascade.max_tree_nodes == 1)
    return pack_lbp_stumps(cascade, plan);
  const std::optional<model::QuickHaar> quick = model::to_quick_haar(cascade);
  return quick && weights_fit_terms(*quick) ? pack_haar(cascade, *quick, plan) : PackedCascade();
}

}  // namespace haar::kernels::cuda
