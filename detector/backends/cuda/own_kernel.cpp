#include "detector/backends/cuda/own_kernel.hpp"

#include <utility>

#include "kernels/cuda/plan/compiled_kernels.hpp"

namespace haar::gpu {
namespace {

// Compiling pays only where the GPU is much of what a program waits for, scan after scan.
constexpr std::chrono::seconds kPeriod{3};
constexpr std::chrono::seconds kLeastWaitInPeriod{1};
constexpr int kLeastScansInPeriod = 100;

template <class Function>
bool succeeds(const char* name, auto... arguments) {
  return driver_function<Function>(name)(arguments...) == CUDA_SUCCESS;
}

}  // namespace

OwnKernel::OwnKernel(std::function<std::string()> write_text, int device, int most_shared_bytes)
    : write_text_(std::move(write_text)), device_(device), most_shared_bytes_(most_shared_bytes) {}

OwnKernel::~OwnKernel() {
  if (module_ == nullptr) return;
  // At exit, the runtime may have gone and taken the module with it.
  const CurrentDevice current(device_, std::nothrow);
  if (current.has_entered()) succeeds<decltype(cuModuleUnload)>("cuModuleUnload", module_);
}

bool OwnKernel::try_to_enqueue(const kernels::cuda::ScanLaunch& launch, cudaStream_t stream) const {
  if (function_ == nullptr) return false;
  static const auto launch_kernel = driver_function<decltype(cuLaunchKernel)>("cuLaunchKernel");
  void* argument = const_cast<kernels::cuda::ScanLaunch*>(&launch);  // NOLINT(*-const-cast): it is only read
  const CUresult result = launch_kernel(function_, launch.tile_count, 1, 1, kernels::cuda::kThreads, 1, 1,
                                        launch.job.plan.shared_bytes, stream, &argument, nullptr);
  check(static_cast<cudaError_t>(result),
        "starting the scan");  // The driver's errors have the runtime's numbers.
  return true;
}

void OwnKernel::note_wait(Clock::duration wait) {
  if (function_ == nullptr && is_due(wait)) static_cast<void>(compile());
}

// True once at most.
bool OwnKernel::is_due(Clock::duration wait) {
  const std::scoped_lock lock(mutex_);
  if (has_tried_) return false;
  if (const Clock::time_point now = Clock::now(); now - period_.start > kPeriod) period_ = {.start = now};
  period_.waited += wait;
  has_tried_ = ++period_.scans >= kLeastScansInPeriod && period_.waited >= kLeastWaitInPeriod;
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
                                             most_shared_bytes_)) {
    function_ = function;
  }
  succeeds<decltype(cuLinkDestroy)>("cuLinkDestroy", linker);
  return function_ != nullptr;
}

}  // namespace haar::gpu
