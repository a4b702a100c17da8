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

// The stages of a built-in face cascade that lie within its first so many nodes are compiled in.
inline constexpr int kCompiledNodes = 210;

// Lanes take different nodes of one window, not different windows, once fewer than so many are busy. A
// figure above 32 means as soon as the windows are few enough.
inline constexpr int kLeastBusyLanesCompiled = 16;
inline constexpr int kLeastBusyLanesPacked = 40;
inline constexpr int kLeastBusyLanesExact = 24;
inline constexpr int kMostSparseWindows = 256;
inline constexpr int kSparseWindowsInFlight = 2;

// From an LBP cascade's first tree on, a warp takes each window. That pays if so many stumps come before it.
inline constexpr int kLeastStumpsBeforeLbpTrees = 64;

// A frame ends when its slowest tile does. So its last tiles, about so many for each block that the chip
// runs at once, are lower by these factors.
inline constexpr double kLowTilesPerBlock = 1.2;
inline constexpr double kLowTileShareAtStep1 = 0.25;
inline constexpr double kLowTileShareAtStep2 = 0.8;

// A large host frame is uploaded in bands that end at these shares of its height. Each band's tiles are
// scanned while the next one travels.
inline constexpr std::array kBandEnds{0.25, 0.6, 1.0};
inline constexpr int kLeastPixelsForBands = 800'000;

// Bounds on one launch, which keep it far from a desktop's watchdog. The second one, in node visits, is
// for a frame in which every window passes every stage. A leaf added in f64 counts as many visits.
inline constexpr std::int64_t kMostWindowsPerLaunch = std::int64_t{1} << 25;
inline constexpr std::int64_t kMostWorkPerProcessor = std::int64_t{1} << 31;
inline constexpr std::int64_t kWorkOfExactLeaf = 64;
inline constexpr std::size_t kMostPlaneBytesPerLaunch = std::size_t{256} << 20;
inline constexpr int kMostLevelsPerLaunch = 48;

}  // namespace haar::kernels::cuda
