// A kernel for any one cascade. The build makes PTX of it, whose blanks "plan/compiled_kernels.cpp" fills in.
// The driver then drops the branches that the values rule out.
#include "kernels/cuda/scan.cuh"
#include "kernels/cuda/stages/compiled_stages.cuh"

// NOLINTNEXTLINE(*-macro-usage): `asm` takes only a literal
#define HAAR_BLANK(name)                           \
  HAAR_DEVICE static int name() {                  \
    int value = 0;                                 \
    asm("mov.b32 %0, `" #name "`;" : "=r"(value)); \
    return value;                                  \
  }

namespace haar::kernels::cuda {
namespace {

struct Blanks {
  HAAR_BLANK(method)
  HAAR_BLANK(window_width)
  HAAR_BLANK(window_height)
  HAAR_BLANK(has_tilted)
  HAAR_BLANK(carries_votes)
  HAAR_BLANK(has_trees)
  HAAR_BLANK(stage_count)
  HAAR_STAGE_CODE(first_stage_1, "`first_stage_1`")
  HAAR_STAGE_CODE(first_stage_2, "`first_stage_2`")
  HAAR_STAGE_CODE(later_stages_1, "`later_stages_1`")
  HAAR_STAGE_CODE(later_stages_2, "`later_stages_2`")

  HAAR_DEVICE static TileNeeds needs() {
    return {window_width(), window_height(), has_tilted() != 0, static_cast<Method>(method()) != Method::lbp,
            carries_votes() != 0};
  }
};

template <class Node>
HAAR_DEVICE void scan_if(Method method, const ScanLaunch& launch) {
  if (static_cast<Method>(Blanks::method()) == method)
    integrate_and_scan_own_tile<PackedStages<Node, Compiled<Blanks>>>(launch);
}

}  // namespace

extern "C" __global__ void __launch_bounds__(kThreads, kMostBlocksPerProcessor)
    integrate_and_scan_compiled(const __grid_constant__ ScanLaunch launch) {
  scan_if<HaarNode<kUsualCorners>>(Method::haar, launch);
  scan_if<HaarNode<kMaxCorners>>(Method::wide_haar, launch);
  scan_if<LbpNode>(Method::lbp, launch);
}

}  // namespace haar::kernels::cuda
