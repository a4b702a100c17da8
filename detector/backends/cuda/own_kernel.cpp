#include "detector/backends/cuda/own_kernel.hpp"

#include <utility>

#include "kernels/cuda/plan/compiled_kernels.hpp"

namespace haar::gpu {
namespace {

// Compiling pays only where the GPU is what the program waits for, so a live camera never pauses for it.
// These tiles keep a multiprocessor busy for about a second.
constexpr std::int64_t kTilesPerProcessor = 40'000;
constexpr std::chrono::seconds kPeriod{4};

template <class Function>
bool succeeds(const char* name, auto... arguments) {
  return driver_function<Function>(name)(arguments...) == CUDA_SUCCESS;
}

}  // namespace

OwnKernel::OwnKernel(std::function<std::string()> write_text, const Target& target)
    : write_text_(std::move(write_text)), target_(target) {}

OwnKernel::~OwnKernel() {
  if (module_ == nullptr) return;
  const CurrentDevice current(target_.device, std::nothrow);
  succeeds<decltype(cuModuleUnload)>("cuModuleUnload", module_);
}

bool OwnKernel::try_to_enqueue(const kernels::cuda::ScanLaunch& launch, cudaStream_t stream) {
  if (function_ == nullptr && !(is_due(launch.tile_count) && compile())) return false;
  static const auto launch_kernel = driver_function<decltype(cuLaunchKernel)>("cuLaunchKernel");
  void* argument = const_cast<kernels::cuda::ScanLaunch*>(&launch);  // NOLINT(*-const-cast): it is only read
  return launch_kernel(function_, launch.tile_count, 1, 1, kernels::cuda::kThreads, 1, 1,
                       launch.job.plan.shared_bytes, stream, &argument, nullptr) == CUDA_SUCCESS;
}

// True once at most.
bool OwnKernel::is_due(int tiles) {
  const std::scoped_lock lock(mutex_);
  if (has_tried_) return false;
  if (const Clock::time_point now = Clock::now(); now - period_start_ > kPeriod) {
    period_start_ = now;
    tiles_in_period_ = 0;
  }
  tiles_in_period_ += tiles;
  has_tried_ = tiles_in_period_ >= kTilesPerProcessor * target_.processors;
  return has_tried_;
}

// Loading PTX as a module would also compile it, but no other thread could launch a kernel meanwhile.
bool OwnKernel::compile() {
  std::string text = write_text_();
  CUlinkState linker = nullptr;
  if (!succeeds<decltype(cuLinkCreate)>("cuLinkCreate_v2", 0, nullptr, nullptr, &linker)) return false;
  void* code = nullptr;
  std::size_t size = 0;
  CUfunction function = nullptr;
  if (succeeds<decltype(cuLinkAddData)>("cuLinkAddData_v2", linker, CU_JIT_INPUT_PTX, text.data(),
                                        text.size() + 1, "", 0, nullptr, nullptr) &&
      succeeds<decltype(cuLinkComplete)>("cuLinkComplete", linker, &code, &size) &&
      succeeds<decltype(cuModuleLoadData)>("cuModuleLoadData", &module_, code) &&
      succeeds<decltype(cuModuleGetFunction)>("cuModuleGetFunction", &function, module_,
                                              kernels::cuda::kKernelName) &&
      succeeds<decltype(cuFuncSetAttribute)>("cuFuncSetAttribute", function,
                                             CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                             target_.most_shared_bytes)) {
    function_ = function;
  }
  succeeds<decltype(cuLinkDestroy)>("cuLinkDestroy", linker);
  return function_ != nullptr;
}

}  // namespace haar::gpu
