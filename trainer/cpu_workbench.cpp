#include <algorithm>

#include "kernels/train/simd.hpp"
#include "trainer/workbench.hpp"

namespace haar::trainer {
namespace {

namespace train = kernels::train;

class CpuWorkbench final : public Workbench {
 public:
  explicit CpuWorkbench(const Crew& crew) : Workbench(open_cpu(one_thread())), crew_(&crew) {}

  void use_photos(std::span<const std::uint8_t> pixels) override { photos_ = pixels.data(); }

  [[nodiscard]] Hits scan(const Mosaic& mosaic, int /*slot*/) override {
    Picture image(mosaic.size.width, mosaic.size.height);
    for (const train::Piece& piece : mosaic.pieces) {
      for (int y = 0; y < piece.view.height; ++y) {
        kernels::simd::draw_view_row(piece.photo(photos_), piece.view, y,
                                     image.plane().row(piece.y + y) + piece.x);
      }
    }
    return scan_drawn({pixels_of(image.plane().as_const())});
  }

  void use_samples(const train::SampleRows& rows, int /*count*/) override { samples_ = rows; }

  void use_picks(const train::Question& question, std::span<const train::Pick> picks) override {
    question_ = question;
    picks_ = picks;
    const std::size_t block_words = std::size_t{train::kBlockSamples} * samples_.row_words;
    blocks_.resize(std::max(blocks_.size(), block_words * question.blocks));
    crew_->for_each(question.blocks, [&](std::size_t block) {
      train::fill_block(samples_, &picks[block * train::kBlockSamples], &blocks_[block * block_words]);
    });
  }

  [[nodiscard]] std::vector<train::Split> find_splits(std::span<const train::Probe> probes) override {
    // Every task reads all blocks, so tasks are as large as the cache allows their histograms to be.
    constexpr int kMostProbesPerTask = 256;
    const auto count = static_cast<int>(probes.size());
    const int tasks = crew_->count() * (1 + count / (kMostProbesPerTask * crew_->count()));
    std::vector<train::Split> splits(count);
    crew_->for_chunks(count, divide_up(count, tasks), [&](int /*chunk*/, int first, int end) {
      train::find_splits(question_, {blocks_.data(), samples_.row_words}, picks_,
                         probes.subspan(first, end - first), std::span(splits).subspan(first));
    });
    return splits;
  }

 private:
  const Crew* crew_;
  const std::uint8_t* photos_ = nullptr;

  train::SampleRows samples_;
  train::Question question_{};
  std::span<const train::Pick> picks_;
  std::vector<std::uint32_t> blocks_;
};

}  // namespace

std::unique_ptr<Workbench> make_cpu_workbench(const Crew& crew) {
  return std::make_unique<CpuWorkbench>(crew);
}

}  // namespace haar::trainer
