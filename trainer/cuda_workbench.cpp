#include <array>

#include "detector/backends/cuda/runtime.hpp"
#include "kernels/train/cuda.hpp"
#include "trainer/workbench.hpp"

namespace haar::trainer {
namespace {

namespace train = kernels::train;
using gpu::check;
using gpu::DeviceBuffer;

template <class Element>
std::span<const Element> upload(std::span<const Element> elements, DeviceBuffer<Element>& buffer,
                                const gpu::Stream& stream) {
  check(cudaMemcpyAsync(buffer.reserve(elements.size()), elements.data(), elements.size_bytes(),
                        cudaMemcpyHostToDevice, stream.get()),
        "uploading the training data");
  return {buffer.data(), elements.size()};
}

class CudaWorkbench final : public Workbench {
 public:
  CudaWorkbench(std::unique_ptr<Device> device, int number) : Workbench(std::move(device)), number_(number) {}

  void use_photos(std::span<const std::uint8_t> pixels) override {
    const gpu::CurrentDevice current(number_);
    upload(pixels, photos_, stream_);
    check(cudaStreamSynchronize(stream_.get()), "uploading the photos");
  }

  [[nodiscard]] Hits scan(const Mosaic& mosaic, int slot) override {
    const gpu::CurrentDevice current(number_);
    auto& [stream, pieces, pixels] = slots_.at(slot);
    const auto [width, height] = mosaic.size;
    const std::size_t bytes = static_cast<std::size_t>(width) * height;
    check(cudaMemsetAsync(pixels.reserve(bytes), 0, bytes, stream.get()), "clearing a mosaic");
    check(train::launch_draw_mosaic(photos_.data(), upload(std::span(mosaic.pieces), pieces, stream),
                                    {pixels.data(), width, height, width}, stream.get()),
          "drawing a mosaic");
    return scan_drawn({pixels_of({pixels.data(), width, height, width}), Memory::device, stream.get()});
  }

  void use_samples(const train::SampleRows& rows, int count) override {
    const gpu::CurrentDevice current(number_);
    samples_ = {upload(std::span(rows.words, rows.row(count)), sample_words_, stream_).data(),
                rows.row_words};
  }

  void use_picks(const train::Question& question, std::span<const train::Pick> picks) override {
    const gpu::CurrentDevice current(number_);
    question_ = question;
    check(train::launch_fill_blocks(samples_, upload(picks, picks_, stream_),
                                    blocks_.reserve(picks.size() * samples_.row_words), stream_.get()),
          "gathering the samples");
  }

  [[nodiscard]] std::vector<train::Split> find_splits(std::span<const train::Probe> probes) override {
    const gpu::CurrentDevice current(number_);
    const std::size_t weights = 2 * probes.size() * train::bin_count(question_.kind);
    const train::SplitSearch search{.question = question_,
                                    .blocks = {blocks_.data(), samples_.row_words},
                                    .picks = picks_.data(),
                                    .probes = upload(probes, probes_, stream_).data(),
                                    .probe_count = static_cast<int>(probes.size()),
                                    .weights = weights_.reserve(weights),
                                    .splits = splits_.reserve(probes.size())};
    check(cudaMemsetAsync(search.weights, 0, weights * sizeof(int), stream_.get()),
          "clearing the histograms");
    check(train::launch_find_splits(search, stream_.get()), "starting the search for a split");
    std::vector<train::Split> splits(probes.size());
    check(cudaMemcpyAsync(splits.data(), search.splits, std::span(splits).size_bytes(),
                          cudaMemcpyDeviceToHost, stream_.get()),
          "fetching the splits");
    check(cudaStreamSynchronize(stream_.get()), "searching for a split");
    return splits;
  }

 private:
  struct Slot {
    gpu::Stream stream = gpu::make_stream();
    DeviceBuffer<train::Piece> pieces;
    DeviceBuffer<std::uint8_t> pixels;
  };

  int number_;
  gpu::Stream stream_ = gpu::make_stream();
  DeviceBuffer<std::uint8_t> photos_;
  std::array<Slot, kMosaicsAtOnce> slots_;

  DeviceBuffer<std::uint32_t> sample_words_;
  train::SampleRows samples_;
  train::Question question_{};
  DeviceBuffer<train::Pick> picks_;
  DeviceBuffer<std::uint32_t> blocks_;
  DeviceBuffer<train::Probe> probes_;
  DeviceBuffer<int> weights_;
  DeviceBuffer<train::Split> splits_;
};

}  // namespace

std::unique_ptr<Workbench> make_cuda_workbench(int number) {
  std::unique_ptr<Device> device = open_gpu(number, one_thread());
  const gpu::CurrentDevice current(number);
  return std::make_unique<CudaWorkbench>(std::move(device), number);
}

}  // namespace haar::trainer
