// A cascade's first stages as code from "kernels/cuda/plan/stage_code.hpp". Later ones come from the tables.
//
// A `Code` has `needs()`, `has_trees()` and `stage_count()`, which the compiler takes for constants, and a
// `HAAR_STAGE_CODE` for the first stage and for the later ones, at each step.
#pragma once

#include "kernels/cuda/stages/packed_stages.cuh"

// NOLINTNEXTLINE(*-macro-usage): `asm` takes only a literal
#define HAAR_STAGE_CODE(name, statements)                                                          \
  HAAR_DEVICE static int name(const CascadeTextures& cascade, const Window& window, int stage) {   \
    int votes = 0;                                                                                 \
    asm volatile(                                                                                  \
        "{ .reg .b32 votes, upright, tilted, norm, stage; .reg .b64 subsets;\n"                    \
        "mov.b32 upright, %1; mov.b32 tilted, %2; mov.b32 norm, %3; mov.b32 stage, %4;\n"          \
        "mov.b64 subsets, %5;\n" statements "mov.b32 %0, votes; }"                                 \
        : "=r"(votes)                                                                              \
        : "r"(window.shared_address(0)), "r"(window.shared_address(window.layout->tilted_offset)), \
          "f"(window.norm), "r"(stage), "l"(cascade.subsets.object)                                \
        : "memory");                                                                               \
    return votes;                                                                                  \
  }

namespace haar::kernels::cuda {

template <class Code>
struct Compiled {
  HAAR_DEVICE static void state_constants(Tile& tile) {
    tile.needs = Code::needs();
    const TileLayout of_any_height = make_tile_layout(tile.needs, tile.step(), kLeastTileRows);
    tile.layout.pitch = of_any_height.pitch;
    tile.layout.odd_columns_offset = of_any_height.odd_columns_offset;
  }

  HAAR_DEVICE static bool has_trees() { return Code::has_trees(); }
  HAAR_DEVICE static bool has_stage(int stage) { return stage < Code::stage_count(); }

  template <bool kIsFirst>
  HAAR_DEVICE static int votes(const CascadeTextures& cascade, const Window& window, int stage) {
    const bool at_step_1 = window.layout->step == 1;
    if constexpr (kIsFirst) {
      return at_step_1 ? Code::first_stage_1(cascade, window, stage)
                       : Code::first_stage_2(cascade, window, stage);
    } else {
      return at_step_1 ? Code::later_stages_1(cascade, window, stage)
                       : Code::later_stages_2(cascade, window, stage);
    }
  }
};

}  // namespace haar::kernels::cuda
