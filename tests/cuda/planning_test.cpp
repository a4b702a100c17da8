// The parts of the CUDA backend that run on the host, and so need no GPU.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "cascade/builtin.hpp"
#include "cascade/load.hpp"
#include "detector/backends/cuda/schedule.hpp"
#include "detector/pipeline/pyramid.hpp"
#include "kernels/cuda/plan/packed_cascade.hpp"
#include "kernels/cuda/quick_norm.hpp"
#include "tests/support/random_cascade.hpp"

namespace haar::kernels::cuda {
namespace {

constexpr SharedMemoryLimits kTuring{.per_processor = 65536, .per_block = 65536, .reserved_per_block = 0};
constexpr SharedMemoryLimits kHopper{
    .per_processor = 233472, .per_block = 232448, .reserved_per_block = 1024};

TEST(QuickNorm, EqualsTheF64NormWhateverTheEstimatesError) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (int i = 0; i < 3'000'000; ++i) {
    const auto spread = static_cast<std::int64_t>(random() >> (16 + i % 42)) + 1;
    const double error = (i % 5 - 2) * 0x1.cp-23;
    const auto estimate = [&](float value) {
      return static_cast<float>((1 + error) / std::sqrt(double{value}));
    };
    ASSERT_EQ(quick_contrast_norm(spread, estimate), contrast_norm(spread)) << spread;
  }
}

TEST(TilePlan, FitsTheDeviceForEveryWindow) {
  for (const SharedMemoryLimits& limits : {kTuring, kHopper}) {
    for (int side = 3; side <= model::kMaxWindowSide; ++side) {
      for (const TileNeeds& needs :
           {TileNeeds{side, side, true, true, true}, TileNeeds{side, 259 - side, false, false, false}}) {
        ASSERT_LE(plan_tiles(needs, limits).shared_bytes, limits.per_block) << side;
      }
    }
  }
}

TEST(TilePlan, KeepsEveryStockCascadeInSharedMemory) {
  for (const auto& [name, cascade] : model::builtins()) {
    EXPECT_TRUE(plan_tiles(needs_of(cascade), kHopper).planes_in_shared_memory) << name;
    EXPECT_TRUE(plan_tiles(needs_of(cascade), kTuring).planes_in_shared_memory) << name;
  }
}

TEST(PackedCascade, RecognisesTheCompiledCascadesAndNoOthers) {
  for (const auto& [name, cascade] : model::builtins()) {
    const PackedCascade packed = pack_cascade(cascade, plan_tiles(needs_of(cascade), kHopper));
    EXPECT_NE(packed.method, Method::exact) << name;
    EXPECT_EQ(packed.compiled_cascade >= 0, name == "face" || name == "frontalface_default" ||
                                                name == "frontalface_alt" || name == "frontalface_alt2")
        << name;
  }
}

TEST(PackedCascade, ScoresALongChainByItsVotesOnlyIfItsLeavesAreOnAGrid) {
  for (const bool grid_leaves : {false, true}) {
    test::CascadeRecipe recipe = test::long_chain_recipe();
    recipe.grid_leaves = grid_leaves;
    const auto cascade = model::load_bytes(test::random_cascade_xml(recipe, 1));
    const PackedCascade packed = pack_cascade(*cascade, plan_tiles(needs_of(*cascade), kHopper));
    EXPECT_EQ(packed.method, Method::packed_haar_trees);
    EXPECT_EQ(packed.score_of_vote != 0, grid_leaves);
    for (const PackedStage& stage : packed.stages)
      EXPECT_EQ(stage.bounds.reject_below == stage.bounds.accept_from, grid_leaves);
  }
}

TEST(Schedule, CutsAHugeFrameIntoShortLaunchesThatCoverEachTileOnce) {
  const model::Tables& cascade = *model::find_builtin("frontalface_default");
  const TilePlan plan = plan_tiles(needs_of(cascade), kTuring);
  const std::vector<Level> levels = plan_levels({12000, 10000}, {24, 24}, {.scale_factor = 1.05});
  const gpu::Schedule schedule =
      gpu::make_schedule({12000, 10000}, levels, {plan, 24, 2913, 40}, std::array{3000, 10000});
  ASSERT_GT(schedule.launches.size(), 10);

  std::int64_t next_tile = 0;
  for (const gpu::TileRange& launch : schedule.launches) {
    ASSERT_EQ(launch.first_tile, next_tile);
    next_tile += launch.tile_count;
    EXPECT_LE(launch.level_count, kMostLevelsPerLaunch);
    EXPECT_LE(schedule.levels[launch.first_level].first_tile, launch.first_tile);
    EXPECT_LT(schedule.levels[launch.first_level + launch.level_count - 1].first_tile, next_tile);
    for (const TileLayout& layout : plan.layouts) {
      EXPECT_LE(std::int64_t{launch.tile_count} * layout.rows * tile_columns(layout.step),
                kMostWindowsPerLaunch);
    }
  }
  EXPECT_EQ(next_tile, schedule.tile_count);
}

}  // namespace
}  // namespace haar::kernels::cuda
