// Windows copied out of their tiles. A tile ends with a few windows that have thousands of nodes before them;
// here they wait for those of later tiles, to fill vectors together.

#if defined(HAAR_SIMD_SHELF_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_SHELF_INL
#undef HAAR_SIMD_SHELF_INL
#else
#define HAAR_SIMD_SHELF_INL
#endif

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/simd/tile/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// Its windows are numbered from 0. Their integrals stand side by side in rows, in the plain layout.
class Shelf {
 public:
  explicit Shelf(const Plan& plan)
      : cascade_(plan.cascade),
        layout_(&plan.layouts[Layout::plain]),
        width_(round_up(cascade_->window_width + 1, kLanes)),
        windows_in_row_(layout_->tilted_offset / width_),
        row_values_(layout_->pitch * (cascade_->window_height + 1)),
        rows_(std::max(kUsualValues / row_values_, divide_up(2 * kLanes, windows_in_row_))),
        integrals_(static_cast<std::size_t>(rows_) * row_values_) {}

  [[nodiscard]] int capacity() const { return rows_ * windows_in_row_; }
  [[nodiscard]] bool is_full() const { return free_.empty() && std::ssize(windows_) == capacity(); }

  // Frees the places of all other windows.
  void keep_only(std::span<const int> kept) {
    free_.resize(windows_.size());
    std::iota(free_.begin(), free_.end(), 0);
    for (const int number : kept) free_[number] = -1;
    std::erase(free_, -1);
  }

  // Returns the window's number on the shelf.
  int add(const Tile& tile, int window, bool with_loss) {
    const int number = take_place();
    const int offset = number / windows_in_row_ * row_values_ + number % windows_in_row_ * width_;
    windows_[number] = {.hit = tile.hit(window, 0),
                        .offset = offset,
                        .deviation = has_contrast() ? tile.deviation(window) : std::int16_t{0},
                        .loss = with_loss ? tile.loss(window) : std::int16_t{0}};
    const std::uint16_t* source = tile.plain() + tile.plain_offset(window);
    copy_integral(source, offset);
    if (cascade_->has_tilted) copy_integral(source + layout_->tilted_offset, offset + layout_->tilted_offset);
    return number;
  }

  // These are as in `Tile`.
  [[nodiscard]] bool has_contrast() const { return cascade_->kind == model::FeatureKind::haar; }
  [[nodiscard]] const std::uint16_t* plain() const { return integrals_.at(0); }
  [[nodiscard]] int plain_offset(int window) const { return windows_[window].offset; }
  [[nodiscard]] std::int16_t deviation(int window) const { return windows_[window].deviation; }
  [[nodiscard]] std::int16_t loss(int window) const { return windows_[window].loss; }
  void set_loss(int window, std::int16_t loss) { windows_[window].loss = loss; }
  [[nodiscard]] float norm(int window) const {
    return contrast_norm(spread_at(*cascade_, plain() + plain_offset(window), layout_->pitch));
  }
  [[nodiscard]] Hit hit(int window, double score) const {
    Hit found = windows_[window].hit;
    found.score = score;
    return found;
  }

 private:
  static constexpr int kUsualValues = 200'000;

  struct Window {
    Hit hit;
    int offset = 0;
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

  void copy_integral(const std::uint16_t* source, int offset) {
    std::uint16_t* target = integrals_.at(offset);
    const std::ptrdiff_t pitch = layout_->pitch;
    for (int x = 0; x < width_; x += kLanes) {
      for (std::ptrdiff_t at = x, end = row_values_; at < end; at += pitch)
        hn::Store(hn::LoadU(kU16, source + at), kU16, target + at);
    }
  }

  const model::Tables* cascade_;
  const Layout* layout_;
  int width_;
  int windows_in_row_;
  int row_values_;  // Of a row of windows.
  int rows_;
  Buffer<std::uint16_t> integrals_;
  std::vector<Window> windows_;
  std::vector<int> free_;
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
