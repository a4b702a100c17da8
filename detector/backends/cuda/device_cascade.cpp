#include "detector/backends/cuda/device_cascade.hpp"

#include <algorithm>
#include <utility>

#include "kernels/cuda/plan/compiled_kernels.hpp"
#include "kernels/cuda/plan/stage_code.hpp"
#include "kernels/window_arithmetic.hpp"

namespace haar::gpu {
namespace {

namespace cuda = kernels::cuda;

int attribute(cudaDeviceAttr name, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, name, device), "reading the GPU's limits");
  return value;
}

cuda::SharedMemoryLimits shared_memory_of(int device) {
  return {.per_processor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor, device),
          .per_block = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
          .reserved_per_block = attribute(cudaDevAttrReservedSharedMemoryPerBlock, device)};
}

cuda::SharedMemoryLimits lowered(const cuda::SharedMemoryLimits& limits, std::size_t most) {
  if (std::cmp_greater_equal(most, limits.per_processor)) return limits;
  const int bytes = static_cast<int>(most);
  return {.per_processor = bytes, .per_block = std::min(bytes, limits.per_block), .reserved_per_block = 0};
}

}  // namespace

DeviceCascade::BoundTable::BoundTable(std::span<const std::byte> bytes, const cudaChannelFormatDesc& texel,
                                      int device, cudaStream_t stream)
    : device_(device), memory_(allocate_device_memory(bytes.size())) {
  check(cudaMemcpyAsync(memory_.get(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream),
        "uploading the cascade");
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory_.get(), texel, bytes.size()};
  const cudaTextureDesc plain_reads{};
  check(cudaCreateTextureObject(&object_, &resource, &plain_reads, nullptr),
        "binding the cascade to a texture");
}

DeviceCascade::BoundTable::~BoundTable() {
  const CurrentDevice current(device_, std::nothrow);  // The handle means another texture on another device.
  static_cast<void>(cudaDestroyTextureObject(object_));
}

DeviceCascade::DeviceCascade(const model::Tables& cascade, int device, std::size_t shared_memory_limit,
                             Compilation compilation) {
  const cuda::TileNeeds needs = cuda::needs_of(cascade);
  const cuda::SharedMemoryLimits limits = shared_memory_of(device);
  const cuda::TilePlan plan = cuda::plan_tiles(needs, lowered(limits, shared_memory_limit));
  cuda::PackedCascade packed = cuda::pack_cascade(cascade, plan);
  workload_ = {.plan = plan,
               .window_height = cascade.window_height,
               .most_work = cuda::most_work_a_window(
                   cascade, packed, attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device)),
               .processors = attribute(cudaDevAttrMultiProcessorCount, device),
               .slot_count = packed.slot_count,
               .is_lbp = cascade.kind == model::FeatureKind::lbp};
  const model::Rect inner = kernels::contrast_rect(cascade.window_width, cascade.window_height);

  textures_.kind = cascade.kind;
  textures_.method = packed.method;
  textures_.builtin_code = cuda::find_builtin_code(cascade, packed);
  textures_.needs = needs;
  textures_.stage_count = static_cast<int>(cascade.stages.size());
  textures_.packed_stage_count = static_cast<int>(packed.quick.stages.size());
  textures_.first_long_stage = packed.first_long_stage;
  textures_.slot_count = packed.slot_count;
  textures_.scoring = packed.quick.scoring;
  textures_.least_spread = kernels::least_spread(pixels_in(inner, false));

  const Stream stream = make_stream();
  const auto bind = [&]<class Row>(cuda::Texture<Row>& texture, const auto& rows) {
    if (rows.empty()) return;
    const cudaChannelFormatDesc texel = cudaCreateChannelDesc<typename cuda::Texture<Row>::Texel>();
    texture.object =
        tables_.emplace_back(std::as_bytes(std::span<const Row>(rows)), texel, device, stream.get()).object();
  };
  bind(textures_.stages, cascade.stages);
  bind(textures_.roots, cascade.roots);
  bind(textures_.nodes, cascade.nodes);
  bind(textures_.leaves, cascade.leaves);
  bind(textures_.rects, cascade.rects);
  bind(textures_.weights, cascade.weights);
  bind(textures_.subsets, cascade.subsets);
  bind(textures_.packed_stages, packed.stages);
  bind(textures_.haar_nodes, packed.haar_nodes);
  bind(textures_.wide_haar_nodes, packed.wide_haar_nodes);
  bind(textures_.lbp_nodes, packed.lbp_nodes);
  bind(textures_.packed_subsets, packed.subsets);
  check(cudaStreamSynchronize(stream.get()), "uploading the cascade");

  // Cascades share kernels, so each asks for the device's whole limit, and none lowers another's.
  check(cuda::prepare_scan(textures_, workload_.plan, limits.per_block), "loading the kernels");
  if (textures_.builtin_code >= 0 || compilation == Compilation::never ||
      cuda::compiled_stage_count(cascade, packed.quick) == 0)
    return;
  const int generation = attribute(cudaDevAttrComputeCapabilityMajor, device);
  own_kernel_.emplace([&cascade, quick = std::move(packed.quick), method = packed.method,
                       generation] { return cuda::kernel_text(cascade, quick, method, generation); },
                      device, limits.per_block);
  if (compilation == Compilation::now && !own_kernel_->compile())
    throw DeviceError("the NVIDIA driver could not compile the kernel that HAARDETECT_COMPILE asks for");
}

void DeviceCascade::enqueue(const cuda::ScanLaunch& launch, cudaStream_t stream) const {
  if (own_kernel_ && own_kernel_->try_to_enqueue(launch, stream)) return;
  check(cuda::launch_scan(launch, stream), "starting the scan");
}

void DeviceCascade::note_wait(OwnKernel::Clock::duration wait) const {
  if (own_kernel_) own_kernel_->note_wait(wait);
}

}  // namespace haar::gpu
