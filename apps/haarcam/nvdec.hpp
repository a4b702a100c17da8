// The GPU's video decoder, in the CUDA context that the detector uses.
#pragma once

#include <memory>

#include "apps/haarcam/ffmpeg.hpp"

namespace haar::apps {

/// FFmpeg's handle on a GPU.
using Nvdec = std::shared_ptr<AVBufferRef>;

/// Null where there is none. Call it before the detector first uses the GPU, as FFmpeg must be the one to
/// start the context.
Nvdec start_nvdec();

/// A handle for one decoder, with CUDA streams of its own; null if the GPU has no room for them. On a shared
/// stream, each search would wait for the frames after its own to be decoded.
Nvdec with_own_streams(const Nvdec& gpu);

/// Waits until the pixels of a frame that such a decoder gave are there.
void wait_until_decoded(const AVFrame& frame);
/// The `cudaStream_t` to search that frame on.
void* search_stream_of(const AVFrame& frame);

}  // namespace haar::apps
