#include "kernels/cuda/enqueue.cuh"
#include "kernels/rounding.hpp"
#include "kernels/train/cuda.hpp"

namespace haar::kernels::train {
namespace {

using cuda::kLanes;
using cuda::kThreads;
using cuda::kWarps;

constexpr int kProbesPerGroup = 32;
// Enough thread blocks to fill a large GPU several times over.
constexpr int kLeastGroups = 2048;
constexpr int kSlicesPerPiece = 8;

// Transposes through shared memory, so that both reads and writes are contiguous.
__global__ void fill_blocks(SampleRows samples, const Pick* picks, std::uint32_t* blocks) {
  __shared__ std::array<std::array<std::uint32_t, kLanes + 1>, kBlockSamples> square;
  const int squares = divide_up(samples.row_words, kLanes);
  const auto block = static_cast<int>(blockIdx.x / squares);
  const auto first_word = static_cast<int>(blockIdx.x % squares * kLanes);
  const int words = min(kLanes, samples.row_words - first_word);
  for (unsigned i = threadIdx.x; i < kBlockSamples * kLanes; i += kThreads) {
    const auto word = static_cast<int>(i % kLanes);
    const Pick pick = picks[block * kBlockSamples + i / kLanes];
    if (word < words) square[i / kLanes][word] = samples.row(pick.sample)[first_word + word];
  }
  __syncthreads();
  std::uint32_t* target =
      blocks + (static_cast<std::size_t>(block) * samples.row_words + first_word) * kBlockSamples;
  for (auto i = static_cast<int>(threadIdx.x); i < words * kBlockSamples; i += kThreads) {
    target[i] = square[i % kBlockSamples][i / kBlockSamples];
  }
}

// A thread block takes a group of probes and a run of one class's blocks, a warp to a probe and a lane to a
// sample. Neighbouring thread blocks read the same run, which then comes from the cache.
template <model::FeatureKind kKind>
__global__ void add_blocks(SplitSearch search, int run_length) {
  constexpr int kBins = bin_count(kKind);
  __shared__ std::array<int, std::size_t{kProbesPerGroup} * kBins> weights;
  for (unsigned i = threadIdx.x; i < weights.size(); i += kThreads) weights[i] = 0;
  __syncthreads();

  const int groups = divide_up(search.probe_count, kProbesPerGroup);
  const auto first_probe = static_cast<int>(blockIdx.x % groups * kProbesPerGroup);
  const int probes = min(kProbesPerGroup, search.probe_count - first_probe);
  const int object_runs = divide_up(search.question.object_blocks, run_length);
  const auto run = static_cast<int>(blockIdx.x / groups);
  const bool is_object = run < object_runs;
  const int first =
      is_object ? run * run_length : search.question.object_blocks + (run - object_runs) * run_length;
  const int end = min(first + run_length, is_object ? search.question.object_blocks : search.question.blocks);

  for (auto index = static_cast<int>(threadIdx.x / kLanes); index < probes; index += kWarps) {
    const Probe probe = search.probes[first_probe + index];
    for (int block = first; block < end; ++block) {
#pragma unroll
      for (int half = 0; half < kBlockSamples; half += kLanes) {
        const unsigned sample = half + threadIdx.x % kLanes;
        const std::uint32_t* words = search.blocks.row(block * kBlockSamples) + sample;
        const auto word = [&](int place) { return __ldg(words + std::ptrdiff_t{place} * kBlockSamples); };
        const int bin = bin_of(kKind, probe, __uint_as_float(word(search.blocks.row_words - 1)), word);
        atomicAdd(&weights[index * kBins + bin], __ldg(&search.picks[block * kBlockSamples + sample].weight));
      }
    }
  }
  __syncthreads();
  for (auto i = static_cast<int>(threadIdx.x); i < probes * kBins; i += kThreads) {
    const int histogram = 2 * (first_probe + i / kBins) + (is_object ? 0 : 1);
    if (weights[i] != 0) atomicAdd(&search.weights[histogram * kBins + i % kBins], weights[i]);
  }
}

__global__ void choose_splits(SplitSearch search) {
  const auto probe = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (probe >= search.probe_count) return;
  const std::ptrdiff_t first = std::ptrdiff_t{2} * bin_count(search.question.kind) * probe;
  search.splits[probe] = best_split(search.question, search.weights + first);
}

__global__ void draw_mosaic(const std::uint8_t* photos, const Piece* pieces, Plane<std::uint8_t> mosaic) {
  const Piece piece = pieces[blockIdx.x / kSlicesPerPiece];
  const GreyPlane photo = piece.photo(photos);
  const auto first_row = static_cast<int>(blockIdx.x % kSlicesPerPiece * kWarps + threadIdx.x / kLanes);
  for (int y = first_row; y < piece.view.height; y += kSlicesPerPiece * kWarps) {
    for (auto x = static_cast<int>(threadIdx.x % kLanes); x < piece.view.width; x += kLanes) {
      mosaic.row(piece.y + y)[piece.x + x] = view_pixel(photo, piece.view, x, y);
    }
  }
}

}  // namespace

cudaError_t launch_fill_blocks(const SampleRows& samples, std::span<const Pick> picks, std::uint32_t* blocks,
                               cudaStream_t stream) {
  const int squares = static_cast<int>(picks.size() / kBlockSamples) * divide_up(samples.row_words, kLanes);
  return cuda::enqueue(fill_blocks, {.blocks = squares}, stream, samples, picks.data(), blocks);
}

cudaError_t launch_find_splits(const SplitSearch& search, cudaStream_t stream) {
  const Question& question = search.question;
  const int groups = divide_up(search.probe_count, kProbesPerGroup);
  const int run_length = std::clamp(question.blocks * groups / kLeastGroups, 2, 16);
  const int runs = divide_up(question.object_blocks, run_length) +
                   divide_up(question.blocks - question.object_blocks, run_length);
  const auto add = question.kind == model::FeatureKind::haar ? add_blocks<model::FeatureKind::haar>
                                                             : add_blocks<model::FeatureKind::lbp>;
  const cudaError_t error = cuda::enqueue(add, {.blocks = groups * runs}, stream, search, run_length);
  if (error != cudaSuccess) return error;
  return cuda::enqueue(choose_splits, {.blocks = divide_up(search.probe_count, kLanes), .threads = kLanes},
                       stream, search);
}

cudaError_t launch_draw_mosaic(const std::uint8_t* photos, std::span<const Piece> pieces,
                               const Plane<std::uint8_t>& mosaic, cudaStream_t stream) {
  return cuda::enqueue(draw_mosaic, {.blocks = static_cast<int>(pieces.size()) * kSlicesPerPiece}, stream,
                       photos, pieces.data(), mosaic);
}

}  // namespace haar::kernels::train
