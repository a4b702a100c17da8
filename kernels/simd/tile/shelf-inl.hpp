// Windows copied out of their tiles. A tile ends with a few windows that have thousands of nodes before them;
// here they wait for those of later tiles, to fill vectors together.

#if defined(HAAR_SIMD_SHELF_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_SHELF_INL
#undef HAAR_SIMD_SHELF_INL
#else
#define HAAR_SIMD_SHELF_INL
#endif

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/simd/tile/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// Its windows are numbered from 0. Their pixels stand one below another.
class Shelf {
 public:
  explicit Shelf(const Plan& plan)
      : cascade_(plan.cascade),
        pitch_(round_up(cascade_->window_width, kLanes)),
        window_bytes_(pitch_ * cascade_->window_height),
        capacity_(std::max(kUsualBytes / window_bytes_, 2 * kLanes)),
        pixels_(static_cast<std::size_t>(capacity_) * window_bytes_ + kLanes) {}

  [[nodiscard]] int capacity() const { return capacity_; }
  [[nodiscard]] bool is_full() const { return free_.empty() && std::ssize(windows_) == capacity(); }

  // Frees the places of all other windows.
  void keep_only(std::span<const int> kept) {
    free_.resize(windows_.size());
    std::ranges::iota(free_, 0);
    for (const int number : kept) free_[number] = -1;
    std::erase(free_, -1);
  }

  // Returns the window's number on the shelf.
  int add(const Tile& tile, int window, bool with_loss) {
    const int number = take_place();
    windows_[number] = {.hit = tile.hit(window, 0),
                        .deviation = has_contrast() ? tile.deviation(window) : std::int16_t{0},
                        .loss = with_loss ? tile.loss(window) : std::int16_t{0}};
    const std::uint8_t* source = tile.pixels() + tile.pixel_offset(window);
    std::uint8_t* target = pixels_.at(pixel_offset(number));
    const std::ptrdiff_t source_pitch = tile.pixel_pitch();
    for (std::ptrdiff_t x = 0, pitch = pitch_, rows = cascade_->window_height; x < pitch; x += kLanes) {
      for (int y = 0; y < rows; ++y)
        std::memcpy(target + y * pitch + x, source + y * source_pitch + x, kLanes);
    }
    return number;
  }

  // These are as in `Tile`.
  [[nodiscard]] bool has_contrast() const { return cascade_->kind == model::FeatureKind::haar; }
  [[nodiscard]] const std::uint8_t* pixels() const { return pixels_.at(0); }
  [[nodiscard]] int pixel_pitch() const { return pitch_; }
  [[nodiscard]] int pixel_offset(int window) const { return window * window_bytes_; }
  [[nodiscard]] std::int16_t deviation(int window) const { return windows_[window].deviation; }
  [[nodiscard]] std::int16_t loss(int window) const { return windows_[window].loss; }
  void set_loss(int window, std::int16_t loss) { windows_[window].loss = loss; }
  [[nodiscard]] float norm(int window) const {
    return contrast_norm(spread_at(*cascade_, pixels() + pixel_offset(window), pitch_));
  }
  [[nodiscard]] Hit hit(int window, double score) const {
    Hit found = windows_[window].hit;
    found.score = score;
    return found;
  }

 private:
  static constexpr int kUsualBytes = 200'000;

  struct Window {
    Hit hit;
    std::int16_t deviation = 0;
    std::int16_t loss = 0;
  };

  int take_place() {
    if (free_.empty()) {
      windows_.emplace_back();
      return static_cast<int>(windows_.size()) - 1;
    }
    const int number = free_.back();
    free_.pop_back();
    return number;
  }

  const model::Tables* cascade_;
  int pitch_;
  int window_bytes_;
  int capacity_;
  Buffer<std::uint8_t> pixels_;
  std::vector<Window> windows_;
  std::vector<int> free_;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
