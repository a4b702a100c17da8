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

PackedCascade unpacked(const model::Tables& cascade) {
  PackedCascade none;
  none.voted_stage_count = static_cast<int>(cascade.stages.size()) - 1;
  return none;
}

bool weights_fit_terms(const QuickHaar& quick) {
  return std::ranges::all_of(quick.nodes, [](const QuickNode& node) {
    return std::ranges::all_of(
        node.corners, [](const Corner& corner) { return std::abs(corner.weight) <= kMostTermWeight; });
  });
}

template <class... Compiled>
int find_compiled(const model::Tables& cascade, const QuickHaar& quick, std::tuple<Compiled...> /*all*/) {
  const std::array matches{(needs_of(cascade) == Compiled::kNeeds &&
                            (cascade.max_tree_nodes > 1) == Compiled::kHasTrees &&
                            quick.begins_with(Compiled::kStages, Compiled::kNodes))...};
  const auto match = std::ranges::find(matches, true);
  return match == matches.end() ? -1 : static_cast<int>(match - matches.begin());
}

// Fills in the stages and returns each node's slot.
std::vector<int> assign_slots(const model::Tables& cascade, const QuickHaar& quick, PackedCascade& packed) {
  std::vector<int> slots;
  int next = 0;
  int tree = 0;
  for (const QuickStage& stage : quick.stages) {
    const int first_slot = next;
    while (std::ssize(slots) < stage.first_node + stage.node_count) {
      const int nodes = first_node_of_tree(cascade, ++tree) - static_cast<int>(slots.size());
      if (next % kLanes + nodes > kLanes) next = round_up(next, kLanes);
      for (int i = 0; i < nodes; ++i) slots.push_back(next++);
    }
    packed.stages.push_back({first_slot, next - first_slot, stage.keeps_votes, stage.bounds});
    next = round_up(next, kLanes);
  }
  packed.slot_count = next;
  return slots;
}

PackedHaarNode pack_node(const QuickNode& node, const TileLayout& layout) {
  PackedHaarNode packed{{}, node.threshold, node.left_vote, node.right_vote};
  for (int i = 0; i < node.corner_count; ++i) {
    const Corner& corner = node.corners[i];
    const int word = layout.offset(corner.x, corner.y) + (node.tilted ? layout.tilted_offset : 0);
    packed.terms[i] = make_term(word, corner.weight);
  }
  return packed;
}

PackedCascade pack_haar(const model::Tables& cascade, const QuickHaar& quick, const TilePlan& plan) {
  PackedCascade packed;
  packed.method = cascade.max_tree_nodes > 1 ? Method::packed_haar_trees : Method::packed_haar_stumps;
  packed.compiled_cascade = find_compiled(cascade, quick, CompiledCascades());
  packed.score_of_vote = quick.score_of_vote;
  packed.voted_stage_count = static_cast<int>(quick.stages.size()) - (quick.score_of_vote != 0 ? 0 : 1);
  const std::vector<int> slots = assign_slots(cascade, quick, packed);
  const auto slot_count = static_cast<std::size_t>(packed.slot_count);

  packed.paths.resize(slot_count);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const QuickNode& node = quick.nodes[i];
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
  const Votes votes = to_votes(cascade);
  PackedCascade packed;
  packed.method = Method::packed_lbp;
  int right_votes = 0;
  for (int index = 0; index < std::ssize(cascade.stages) && adds_only_stumps(cascade, index); ++index) {
    const int first_slot = packed.slot_count;
    packed.slot_count = end_node(cascade, index);
    if (!continues(cascade, index)) right_votes = 0;
    for (int slot = first_slot; slot < packed.slot_count; ++slot)
      right_votes += votes.of_leaf[~cascade.nodes[slot].right];
    const VoteBounds bounds = votes.of_stage[index];
    packed.stages.push_back({first_slot,
                             packed.slot_count - first_slot,
                             continues(cascade, index + 1),
                             {bounds.reject_below - right_votes, bounds.accept_from - right_votes}});
  }
  if (packed.stages.size() < cascade.stages.size() && packed.slot_count < kLeastStumpsBeforeLbpTrees)
    return unpacked(cascade);
  packed.voted_stage_count = static_cast<int>(std::min(packed.stages.size(), cascade.stages.size() - 1));
  for (const TileLayout& layout : plan.layouts) {
    const auto column = [&](int x) {
      return static_cast<std::uint16_t>(layout.offset(x, 0) * sizeof(std::uint32_t));
    };
    const auto row = [&](int y) { return static_cast<std::uint16_t>(layout.offset(0, y)); };
    for (int i = 0; i < packed.slot_count; ++i) {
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

std::int64_t most_work_a_window(const model::Tables& cascade, const PackedCascade& packed) {
  std::int64_t work = std::ssize(cascade.nodes);
  // A stage that is not packed takes over no sum, and walks its repeated trees again.
  for (const model::Stage& stage : cascade.stages.subspan(packed.stages.size()))
    work += stage.first_node - cascade.roots[stage.first_tree];
  return work + (packed.score_of_vote != 0 ? 0 : kWorkOfExactLeaf * cascade.stages.back().tree_count);
}

PackedCascade pack_cascade(const model::Tables& cascade, const TilePlan& plan) {
  // Each stage is padded to a whole batch, which would swell thousands of tiny ones.
  constexpr std::size_t kMostStages = 1000;
  if (!plan.planes_in_shared_memory || plan.plane_words() > kWordsInReach ||
      cascade.stages.size() > kMostStages)
    return unpacked(cascade);
  if (cascade.kind == model::FeatureKind::lbp) return pack_lbp_stumps(cascade, plan);
  const std::optional<QuickHaar> quick = to_quick_haar(cascade);
  return quick && weights_fit_terms(*quick) ? pack_haar(cascade, *quick, plan) : unpacked(cascade);
}

}  // namespace haar::kernels::cuda
