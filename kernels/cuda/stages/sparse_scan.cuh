// The packed stages once few windows are left. A warp fetches a batch of nodes, one for each lane, and runs
// it on one window after another. Between stages, each of those windows belongs to a lane, which judges it.
#pragma once

#include "kernels/cuda/stages/finish.cuh"
#include "kernels/cuda/stages/packed_stages.cuh"
#include "kernels/cuda/stages/queues.cuh"
#include "kernels/cuda/stages/teams.cuh"

namespace haar::kernels::cuda {

// Up to 32 windows on their way through the stages.
struct Hand {
  Window window;
  int votes;       // Those that it carries.
  unsigned lanes;  // Those whose windows have passed so far.
};

// Runs one stage after another. Their slots follow on, so a batch is always fetched ahead. A fetch past the
// end of a table is harmless.
template <class Stages, class Team>
class StageWalk {
 public:
  HAAR_DEVICE StageWalk(const CascadeTextures& cascade, const Tile& tile, int index)
      : cascade_(&cascade),
        tile_(&tile),
        index_(index),
        stage_(cascade.packed_stages[index]),
        slot_(stage_.first_slot + Team::member() * kLanes),
        ahead_(Stages::fetch_batch(cascade, tile, slot_)) {}

  [[nodiscard]] HAAR_DEVICE int index() const { return index_; }
  [[nodiscard]] HAAR_DEVICE int slot_count() const { return Stages::node_count(stage_); }

  // The present stage's votes for each lane's window.
  HAAR_DEVICE int votes(Team& team, const Hand& hand) {
    SparseWindow* windows = tile_->state->sparse_windows[warp_index()].data();
    const int rank = own_rank_in(hand.lanes);
    __syncwarp();
    if (is_own_lane_in(hand.lanes)) windows[rank] = {hand.window.origin, hand.window.norm};
    __syncwarp();
    unsigned sum = 0;  // Fine votes may wrap.
#pragma unroll 1
    while (slot_ < stage_.first_slot + slot_count()) {
      const typename Stages::LaneNode node(ahead_);
      slot_ += Team::kSize * kLanes;
      ahead_ = Stages::fetch_batch(*cascade_, *tile_, slot_);
      Stages::add_batch(*cascade_, *tile_, node, windows, __popc(hand.lanes), rank, sum);
    }
    return team.total(static_cast<int>(sum));
  }

  // Judges the hand by that stage's votes, and goes on to the next. False if no window is left.
  HAAR_DEVICE bool judge(Hand& hand, int votes, const Texture<PackedStage>::Fetched& next) {
    hand.votes += votes;
    hand.lanes =
        settle_votes(*cascade_, index_++, stage_, hand.window, is_own_lane_in(hand.lanes), hand.votes);
    stage_ = next.read();
    return hand.lanes != 0;
  }

 private:
  const CascadeTextures* cascade_;
  const Tile* tile_;
  int index_;
  PackedStage stage_;
  int slot_;
  Stages::LaneNode::Fetched ahead_;
};

// A tile with many windows that take every stage of a long cascade would end long after all others. So it
// leaves them to a later launch, which gives a block to each parcel of a few. False if there is no room for
// that.
HAAR_DEVICE bool hand_over(const ScanJob& job, const Tile& tile, WholeBlock& team, const Hand& hand,
                           int stage) {
  const int count = divide_up(__popc(hand.lanes), kWindowsInParcel);
  unsigned long long taken = 0;
  if (thread_index() == 0) taken = atomicAdd(&job.output.counters->parcels, count);
  const int first = from_lane(0, team.total(static_cast<int>(min(taken, 0ULL + kMostParcels))));
  const bool has_room = first + count <= kMostParcels;
  const int own_parcel = own_rank_in(hand.lanes) % count;
  for (int i = WholeBlock::member(); i < count && first + i < kMostParcels; i += kWarps) {
    Parcel& parcel = job.output.parcels[first + i];
    const unsigned lanes = has_room ? hand.lanes & lanes_where(own_parcel == i) : 0;
    if (lane_index() == 0) parcel.label = {*tile.level, tile.number, stage, lanes};
    parcel.windows[lane_index()] = {hand.window.origin, hand.window.norm};
    parcel.votes[lane_index()] = hand.votes;
  }
  return has_room;
}

// The block takes a hand from a stage through the rest of the cascade, or until the `nodes_left` to its tile
// are spent.
template <class Stages>
HAAR_DEVICE void run_long_stages(const ScanJob& job, const Tile& tile, WholeBlock& team, Hand hand,
                                 int first_stage, std::int64_t& nodes_left) {
  const CascadeTextures& cascade = job.cascade;
  StageWalk<Stages, WholeBlock> walk(cascade, tile, first_stage);
  int fine_votes = 0;
  while (true) {
    const bool is_fine = walk.index() == cascade.packed_stage_count;
    nodes_left -= std::int64_t{__popc(hand.lanes)} * walk.slot_count();
    if (nodes_left < 0) {
      if (hand_over(job, tile, team, hand, walk.index())) return;
      nodes_left = kNoHandOver;
    }
    const auto next = cascade.packed_stages.fetch(walk.index() + 1);
    const int votes = walk.votes(team, hand);
    if (is_fine) {
      fine_votes = votes;
      break;
    }
    if (!walk.judge(hand, votes, next)) return;
  }

  const Scoring& scoring = cascade.scoring;
  if (scoring.coarse.unit != 0) {
    if (WholeBlock::member() == 0 && is_own_lane_in(hand.lanes))
      report(job.output, tile, hand.window,
             scoring.coarse.leaves(hand.votes) + scoring.fine.leaves(fine_votes));
    return;
  }
  for (int turn = 0; hand.lanes != 0; hand.lanes &= hand.lanes - 1, ++turn) {
    if (turn % kWarps == WholeBlock::member())
      finish_window(job, tile, hand.window.of_lane(lowest_lane(hand.lanes)), walk.index());
  }
}

// Takes the windows queued for `stage` through the rest of the cascade. Short stages would keep the warps
// waiting for one another, so each runs them alone on its share of the windows.
template <class Stages>
HAAR_DEVICE void run_sparse_stages(const ScanJob& job, const Tile& tile, int stage) {
  const CascadeTextures& cascade = job.cascade;
  const auto hand_of = [&](int id, unsigned lanes) {
    return Hand{queued_window(tile, id), is_own_lane_in(lanes) ? queued_votes(tile, id) : 0, lanes};
  };
  const bool has_short_stages = stage < cascade.first_long_stage;
  const Queues survivors(tile, has_short_stages ? stage + 1 : stage);
  if (has_short_stages) {
    Queues(tile, stage).deal<LoneWarp>([&](int id, unsigned lanes) __attribute__((always_inline)) {
      Hand hand = hand_of(id, lanes);
      LoneWarp team;
      for (StageWalk<Stages, LoneWarp> walk(cascade, tile, stage); walk.index() < cascade.first_long_stage;) {
        const auto next = cascade.packed_stages.fetch(walk.index() + 1);
        if (!walk.judge(hand, walk.votes(team, hand), next)) return;
      }
      if (is_own_lane_in(hand.lanes))
        enqueue_window(tile, survivors, hand.window.origin & (kLanes - 1), id, hand.votes);
    });
    __syncthreads();
  }
  if (lanes_where(survivors.own_length() != 0) == 0) return;

  // Windows that have passed the only stage take it again, for their votes.
  const int first_stage = min(max(stage, cascade.first_long_stage), cascade.packed_stage_count - 1);
  WholeBlock team(tile);
  std::int64_t nodes_left = job.nodes_before_hand_over;
  survivors.deal<WholeBlock>([&](int id, unsigned lanes) __attribute__((always_inline)) {
    Hand hand = hand_of(id, lanes);
    if (first_stage == 0) hand.votes = 0;
    run_long_stages<Stages>(job, tile, team, hand, first_stage, nodes_left);
  });
}

}  // namespace haar::kernels::cuda
