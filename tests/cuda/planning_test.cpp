// The parts of the CUDA backend that run on the host, and so need no GPU.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <random>
#include <sstream>

#include "cascade/builtin.hpp"
#include "cascade/load.hpp"
#include "detector/backends/cuda/schedule.hpp"
#include "detector/pipeline/pyramid.hpp"
#include "kernels/cuda/plan/compiled_kernels.hpp"
#include "kernels/cuda/quick_norm.hpp"
#include "tests/support/files.hpp"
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
    EXPECT_EQ(find_builtin_code(cascade, packed) >= 0, name == "face" || name == "frontalface_default" ||
                                                           name == "frontalface_alt" ||
                                                           name == "frontalface_alt2")
        << name;
  }
}

TEST(PackedCascade, TakesWideFeaturesAndTheStagesBeforeADeepTree) {
  const auto pack = [](const test::CascadeRecipe& recipe) {
    const auto cascade = model::load_bytes(test::random_cascade_xml(recipe, 1));
    return pack_cascade(*cascade, plan_tiles(needs_of(*cascade), kHopper));
  };
  EXPECT_EQ(pack({.wide_features = true}).method, Method::wide_haar);
  EXPECT_EQ(pack({.most_nodes = 7, .lbp = true}).quick.stages.size(), 5);
  EXPECT_EQ(pack({.most_trees = 50, .most_nodes = 15, .stump_stages = 3}).quick.stages.size(), 3);
  EXPECT_EQ(pack({.most_nodes = 15, .stump_stages = 3}).method, Method::exact);
}

// For a window that goes left at these nodes.
double sum_of_last_stage(const model::Tables& cascade, const std::vector<bool>& goes_left) {
  double sum = 0;
  for (int tree = cascade.stages.back().first_tree; tree < end_tree(cascade.stages.back()); ++tree) {
    int node = cascade.roots[tree];
    while (node >= 0) node = goes_left[node] ? cascade.nodes[node].left : cascade.nodes[node].right;
    sum += cascade.leaves[~node];
  }
  return sum;
}

double score_by_votes(const model::Tables& cascade, const QuickCascade& quick,
                      const std::vector<bool>& goes_left) {
  const int first = cascade.roots[cascade.stages.back().first_tree];
  std::uint32_t votes = 0;
  std::uint32_t fine_votes = 0;
  unsigned gone_left = 0;
  for (int index = first; index < std::ssize(quick.nodes); ++index) {
    const QuickNode& node = quick.nodes[index];
    gone_left = gone_left >> 1 | (goes_left[index] ? 1U << Path::kOwnBit : 0);
    if ((gone_left & node.path.nodes) != node.path.gone_left) continue;
    votes += node.vote;
    if (!quick.fine_votes.empty()) fine_votes += quick.fine_votes[index - first];
  }
  return quick.scoring.coarse.leaves(static_cast<int>(votes)) +
         quick.scoring.fine.leaves(static_cast<int>(fine_votes));
}

TEST(QuickCascade, VotesGiveTheExactScore) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (const bool grid_leaves : {false, true}) {
    test::CascadeRecipe recipe = test::long_chain_recipe();
    recipe.grid_leaves = grid_leaves;
    recipe.most_nodes = kMaxQuickTreeNodes;
    const auto cascade = model::load_bytes(test::random_cascade_xml(recipe, 1));
    const QuickCascade quick = to_quick(*cascade);
    EXPECT_EQ(quick.fine_votes.empty(), grid_leaves);
    for (const QuickStage& stage : quick.stages)
      EXPECT_EQ(stage.bounds.reject_below == stage.bounds.accept_from, grid_leaves);
    std::vector<bool> goes_left(quick.nodes.size());
    for (int window = 0; window < 100; ++window) {
      for (auto&& outcome : goes_left) outcome = random() % 2 == 0;
      ASSERT_EQ(score_by_votes(*cascade, quick, goes_left), sum_of_last_stage(*cascade, goes_left));
    }
  }
}

TEST(QuickCascade, LeavesTheScoreToF64WhereThatRounds) {
  const test::CascadeRecipe recipe{.stages = 1, .most_trees = 5000};
  std::string xml = test::random_cascade_xml(recipe, 1);
  EXPECT_NE(to_quick(*model::load_bytes(xml)).scoring.coarse.unit, 0);
  const std::size_t leaves = xml.find("<leafValues>");
  xml.replace(leaves, xml.find("</leafValues>") - leaves, "<leafValues>1e-9 1");
  EXPECT_EQ(to_quick(*model::load_bytes(xml)).scoring.coarse.unit, 0);
}

// The toolkit's assembler stands in for the driver's.
TEST(OwnKernel, AssemblesForEachMethodAndGeneration) {
  const test::TemporaryFolder folder;
  for (const auto& [recipe, chip] :
       {std::pair(test::CascadeRecipe{.most_nodes = 3, .tilted = true}, 75),
        std::pair(test::CascadeRecipe{.stages = 1, .wide_features = true}, 80),
        std::pair(test::CascadeRecipe{.most_nodes = 3, .lbp = true, .chain_length = 5}, 90)}) {
    const auto cascade = model::load_bytes(test::random_cascade_xml(recipe, 1));
    const PackedCascade packed = pack_cascade(*cascade, plan_tiles(needs_of(*cascade), kHopper));
    const std::string file =
        folder.write("kernel.ptx", kernel_text(*cascade, packed.quick, packed.method, chip / 10));
    std::ostringstream command;
    command << std::quoted(HAARDETECT_PTXAS) << " -arch=sm_" << chip << " -e " << kKernelName
            << " -o /dev/null " << std::quoted(file);
    // NOLINTNEXTLINE(bugprone-command-processor, concurrency-mt-unsafe): the command is our own
    EXPECT_EQ(std::system(command.str().c_str()), 0) << chip;
  }
}

TEST(Schedule, CutsAHugeFrameIntoShortLaunchesThatCoverEachTileOnce) {
  const model::Tables& cascade = *model::find_builtin("frontalface_default");
  const TilePlan plan = plan_tiles(needs_of(cascade), kTuring);
  const std::vector<Level> levels = plan_levels({12000, 10000}, {24, 24}, {.scale_factor = 1.05});
  const gpu::Schedule schedule = gpu::make_schedule({12000, 10000}, levels, {plan, 24, 2913, 40, 3520, false},
                                                    std::array{3000, 10000}, true);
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
