#include "kernels/cuda/plan/packed_cascade.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "kernels/cuda/plan/bank_order.hpp"

namespace haar::kernels::cuda {
namespace {

bool weights_fit_terms(const QuickNode& node) {
  return std::ranges::all_of(node.corners,
                             [](const Corner& corner) { return std::abs(corner.weight) <= kMostTermWeight; });
}

// A slot that holds a node.
struct Seat {
  int slot;
  int node;
  std::int32_t vote;
};

// Fills in the stages.
std::vector<Seat> assign_slots(const model::Tables& cascade, PackedCascade& packed) {
  std::vector<Seat> seats;
  const auto add_stage = [&](const QuickStage& stage, const auto& vote_of) {
    int next = packed.slot_count;
    const int end = stage.first_node + stage.node_count;
    auto tree =
        static_cast<int>(std::ranges::lower_bound(cascade.roots, stage.first_node) - cascade.roots.begin());
    for (int node = stage.first_node; node < end;) {
      const int next_root = first_node_of_tree(cascade, ++tree);
      if (next % kLanes + next_root - node > kLanes) next = round_up(next, kLanes);
      for (; node < next_root; ++node) seats.push_back({next++, node, vote_of(node)});
    }
    packed.stages.push_back({packed.slot_count, static_cast<unsigned>(next - packed.slot_count),
                             stage.keeps_votes, stage.bounds});
    packed.slot_count = round_up(next, kLanes);
  };
  const QuickCascade& quick = packed.quick;
  for (const QuickStage& stage : quick.stages)
    add_stage(stage, [&](int node) { return quick.nodes[node].vote; });
  const auto fine_nodes = static_cast<int>(quick.fine_votes.size());
  const int first_fine = static_cast<int>(quick.nodes.size()) - fine_nodes;
  add_stage({first_fine, fine_nodes, {}, false},
            [&](int node) { return quick.fine_votes[node - first_fine]; });
  return seats;
}

// The last stage always counts as long.
int first_long_stage(const PackedCascade& packed) {
  const auto others = std::span(packed.stages).first(packed.quick.stages.size() - 1);
  const auto is_long = [](const PackedStage& stage) {
    return stage.slot_count > kMostSlotsOfShortStage && stage.first_slot >= kLeastSlotsBeforeLongStage;
  };
  return static_cast<int>(std::ranges::find_if(others, is_long) - others.begin());
}

template <int kCorners>
std::vector<PackedHaarNode<kCorners>> pack_haar(const PackedCascade& packed, std::span<const Seat> seats,
                                                const TilePlan& plan) {
  const auto slot_count = static_cast<std::size_t>(packed.slot_count);
  std::vector<PackedHaarNode<kCorners>> nodes(4 * slot_count);
  for (const TileLayout& layout : plan.layouts) {
    const auto copy = [&](Sharing sharing) {
      return std::span(nodes).subspan(haar_copy(layout.step, sharing) * slot_count, slot_count);
    };
    for (const Seat& seat : seats) {
      const QuickNode& source = packed.quick.nodes[seat.node];
      PackedHaarNode<kCorners> node{{}, source.threshold, seat.vote, source.path};
      for (int i = 0; i < source.corner_count; ++i) {
        const Corner& corner = source.corners[i];
        const int word = layout.offset(corner.x, corner.y) + (source.tilted ? layout.tilted_offset : 0);
        node.terms[i] = make_term(word, corner.weight);
      }
      copy(Sharing::by_window)[seat.slot] = copy(Sharing::by_node)[seat.slot] = node;
    }
    std::vector<std::span<Term>> terms;
    for (PackedHaarNode<kCorners>& node : copy(Sharing::by_node)) terms.emplace_back(node.terms);
    order_terms_by_bank(terms);
  }
  return nodes;
}

void pack_lbp(const model::Tables& cascade, std::span<const Seat> seats, const TilePlan& plan,
              PackedCascade& packed) {
  constexpr std::size_t kWords = model::kSubsetWordsPerNode;
  packed.subsets.resize(kWords * packed.slot_count);
  packed.lbp_nodes.resize(plan.layouts.size() * packed.slot_count);
  for (const Seat& seat : seats) {
    std::ranges::copy(cascade.subsets.subspan(kWords * seat.node, kWords),
                      &packed.subsets[kWords * seat.slot]);
    const auto [x, y, width, height] = cascade.rects[seat.node];
    for (const TileLayout& layout : plan.layouts) {
      const auto column = [&](int pixels) {
        return static_cast<std::uint16_t>(layout.offset(pixels, 0) * sizeof(std::uint32_t));
      };
      const auto row = [&](int pixels) { return static_cast<std::uint16_t>(layout.offset(0, pixels)); };
      packed.lbp_nodes[lbp_copy(layout.step) * packed.slot_count + seat.slot] = {
          {column(x), column(x + width), column(x + 2 * width)},
          row(y),
          row(height),
          packed.quick.nodes[seat.node].path,
          seat.vote};
    }
  }
}

}  // namespace

std::int64_t most_work_a_window(const model::Tables& cascade, const PackedCascade& packed, int f64_slowdown) {
  std::int64_t work = std::ssize(cascade.nodes) + std::ssize(packed.quick.fine_votes);
  // A stage that is not packed takes over no sum, and walks its repeated trees again.
  for (const model::Stage& stage : cascade.stages.subspan(packed.quick.stages.size()))
    work += stage.first_node - cascade.roots[stage.first_tree];
  const bool scores_by_votes = packed.quick.scoring.coarse.unit != 0;
  return work + (scores_by_votes ? 0 : (kWorkOfExactLeaf + f64_slowdown) * cascade.stages.back().tree_count);
}

PackedCascade pack_cascade(const model::Tables& cascade, const TilePlan& plan) {
  // Each stage is padded to a whole batch, which would swell thousands of tiny ones.
  constexpr std::size_t kMostStages = 1000;
  if (!plan.planes_in_shared_memory || plan.plane_words() > kWordsInReach ||
      cascade.stages.size() > kMostStages)
    return {};
  PackedCascade packed;
  packed.quick = to_quick(cascade);
  const std::vector<QuickNode>& nodes = packed.quick.nodes;
  if (nodes.size() < std::min(cascade.nodes.size(), kLeastPackedNodes) ||
      !std::ranges::all_of(nodes, weights_fit_terms))
    return {};

  const std::vector<Seat> seats = assign_slots(cascade, packed);
  packed.first_long_stage = first_long_stage(packed);
  if (cascade.kind == model::FeatureKind::lbp) {
    packed.method = Method::lbp;
    pack_lbp(cascade, seats, plan, packed);
  } else if (std::ranges::max(nodes, {}, &QuickNode::corner_count).corner_count <= kUsualCorners) {
    packed.method = Method::haar;
    packed.haar_nodes = pack_haar<kUsualCorners>(packed, seats, plan);
  } else {
    packed.method = Method::wide_haar;
    packed.wide_haar_nodes = pack_haar<kMaxCorners>(packed, seats, plan);
  }
  return packed;
}

}  // namespace haar::kernels::cuda
