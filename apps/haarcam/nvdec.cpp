#include "apps/haarcam/nvdec.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}

#include <haardetect/detector.hpp>

#include "apps/common/console.hpp"

namespace haar::apps {
namespace {

AVHWDeviceContext& device_in(const AVBufferRef& handle) {
  return *reinterpret_cast<AVHWDeviceContext*>(handle.data);
}

AVHWDeviceContext& device_of(const AVFrame& frame) {
  return *reinterpret_cast<AVHWFramesContext*>(frame.hw_frames_ctx->data)->device_ctx;
}

AVCUDADeviceContext& cuda_of(const AVHWDeviceContext& device) {
  return *static_cast<AVCUDADeviceContext*>(device.hwctx);
}

void destroy_streams(AVHWDeviceContext* device) {
  for (cudaStream_t stream : {cuda_of(*device).stream, static_cast<cudaStream_t>(device->user_opaque)}) {
    if (stream) cudaStreamDestroy(stream);
  }
}

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  return cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess ? stream : nullptr;
}

}  // namespace

Nvdec start_nvdec() {
  if (cuda_devices().empty()) return nullptr;
  Dictionary options = {{"primary_ctx", "1"}};
  AVBufferRef* gpu = nullptr;
  if (av_hwdevice_ctx_create(&gpu, AV_HWDEVICE_TYPE_CUDA, nullptr, *options.address(), 0) < 0) return nullptr;
  return {gpu, FreeWith<av_buffer_unref>()};
}

Nvdec with_own_streams(const Nvdec& gpu) {
  const Nvdec own(allocated(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA)), FreeWith<av_buffer_unref>());
  AVHWDeviceContext& device = device_in(*own);
  cuda_of(device).cuda_ctx = cuda_of(device_in(*gpu)).cuda_ctx;
  cuda_of(device).stream = new_stream();
  device.user_opaque = new_stream();
  device.free = destroy_streams;
  return cuda_of(device).stream && device.user_opaque && av_hwdevice_ctx_init(own.get()) >= 0 ? own : nullptr;
}

void wait_until_decoded(const AVFrame& frame) {
  if (const cudaError_t status = cudaStreamSynchronize(cuda_of(device_of(frame)).stream);
      status != cudaSuccess) {
    throw Failure("the GPU failed while decoding: {}", cudaGetErrorString(status));
  }
}

void* search_stream_of(const AVFrame& frame) { return device_of(frame).user_opaque; }

}  // namespace haar::apps
