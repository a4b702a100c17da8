// The CUDA kernels' tuning constants, measured on an H100. None of them changes a result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace haar::kernels::cuda {

inline constexpr int kLanes = 32;  // Of a warp, and also the banks of shared memory.
inline constexpr int kWarps = 8;
inline constexpr int kThreads = kWarps * kLanes;
inline constexpr int kMostBlocksPerProcessor = 3;

// Windows across a tile. Its rows are as many as the device's shared memory holds.
inline constexpr int kTileColumnsAtStep1 = 128;
inline constexpr int kTileColumnsAtStep2 = 64;
inline constexpr int kLeastTileRows = 4;
inline constexpr int kMostTileRows = 64;

// Loads that a thread has in flight while it builds an integral.
inline constexpr int kIntegralBatch = 8;

// The stages that lie within a cascade's first so many corners are compiled.
inline constexpr int kMostCompiledCorners = 1500;
inline constexpr int kMostCornersBetweenUses = 200;  // Of a corner that stays in a register.

// Lanes take different nodes of one window, not different windows, once fewer than so many are busy. A
// figure above 32 means even when all are, unless a stage is too small to fill them.
inline constexpr int kLeastBusyLanesCompiled = 16;
inline constexpr int kLeastBusyLanesPacked = 36;
inline constexpr int kLeastBusyLanesExact = 24;
inline constexpr int kSparseWindowsInFlight = 2;

// If only some first stages can be packed, a warp takes each window after them. They are packed if they have
// so many nodes.
inline constexpr std::size_t kLeastPackedNodes = 64;

// A block's warps run the sparse stages together from the first that has more than so many slots, and so many
// before it.
inline constexpr int kMostSlotsOfShortStage = 4 * kLanes;
inline constexpr int kLeastSlotsBeforeLongStage = 20 * kLanes;

// A tile hands its windows over once the long stages have cost it so many nodes, or in a large frame so many
// for each of the frame's tiles. That takes a launch, which a cascade is spared if the hits of a usual tile
// cost less.
inline constexpr std::int64_t kLeastNodesBeforeHandOver = 48'000;
inline constexpr std::int64_t kNodesBeforeHandOverPerTile = 40;
inline constexpr std::int64_t kHaarNodesPerLbpNode = 4;
inline constexpr std::int64_t kUsualHitsOfTile = 12;
inline constexpr int kWindowsInParcel = 4;
inline constexpr int kMostParcels = 2048;

// A frame ends when its slowest tile does. So unless other frames fill the gap, its last tiles, about so many
// for each block that the chip runs at once, are lower by these factors.
inline constexpr double kLowTilesPerBlock = 1.2;
inline constexpr double kLowTileShareAtStep1 = 0.4;
inline constexpr double kLowTileShareAtStep2 = 0.6;

// A large host frame is uploaded in bands that end at these shares of its height. Each band's tiles are
// scanned while the next one travels.
inline constexpr std::array kBandEnds{0.12, 0.4, 1.0};
inline constexpr int kLeastPixelsForBands = 800'000;

// Bounds on one launch, which keep it far from a desktop's watchdog. The second one, in node visits, is
// for a frame in which every window passes every stage. A leaf added in f64 counts as so many visits, and as
// one more for each time that the GPU is slower in f64 than in f32.
inline constexpr std::int64_t kMostWindowsPerLaunch = std::int64_t{1} << 25;
inline constexpr std::int64_t kMostWorkPerProcessor = std::int64_t{1} << 31;
inline constexpr std::int64_t kWorkOfExactLeaf = 8;
inline constexpr std::size_t kMostPlaneBytesPerLaunch = std::size_t{256} << 20;
inline constexpr int kMostLevelsPerLaunch = 48;

}  // namespace haar::kernels::cuda
