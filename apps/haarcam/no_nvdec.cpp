// Stands in for nvdec.cpp in a build without CUDA, where no frame is ever on a GPU.
#include "apps/haarcam/nvdec.hpp"

namespace haar::apps {

Nvdec start_nvdec() { return nullptr; }
Nvdec with_own_streams(const Nvdec& /*gpu*/) { return nullptr; }
void wait_until_decoded(const AVFrame& /*frame*/) {}
void* search_stream_of(const AVFrame& /*frame*/) { return nullptr; }

}  // namespace haar::apps
