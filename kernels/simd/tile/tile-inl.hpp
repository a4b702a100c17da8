// A part of a level, resized and integrated from the top down as its windows are needed.

#if defined(HAAR_SIMD_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HAAR_SIMD_TILE_INL
#undef HAAR_SIMD_TILE_INL
#else
#define HAAR_SIMD_TILE_INL
#endif

#include <algorithm>

#include "kernels/simd/stages/nodes-inl.hpp"
#include "kernels/simd/tile/contrast-inl.hpp"
#include "kernels/simd/tile/integral-inl.hpp"
#include "kernels/simd/tile/resize-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace haar::kernels::simd::HWY_NAMESPACE {

// Its windows are numbered `row * kTileWidth + column`.
class Tile {
 public:
  Tile(const Plan& plan, const GreyPlane& image, int max_height)
      : cascade_(plan.cascade),
        pitch_(plan.layouts[Layout::plain].pitch),
        pixel_pitch_((row_length(cascade_->window_width) + kCacheLine) | kCacheLine),
        resizer_(image, row_length(cascade_->window_width)),
        pixels_(static_cast<std::size_t>(pixel_pitch_) * max_height + kCacheLine),
        integrals_(plan, max_height),
        contrast_(*cascade_),
        deviations_(has_contrast() ? static_cast<std::size_t>(pitch_) * max_height : 0),
        losses_(has_chains(*cascade_) ? static_cast<std::size_t>(pitch_) * max_height : 0) {}

  void start(const Level& level, const Band& band, int first_column, int columns) {
    step_ = level.step;
    corner_ = {.level = band.level, .x = first_column * step_, .y = band.first_row * step_};
    columns_ = columns;
    height_ = 0;
    const int width = round_up((columns - 1) * step_ + cascade_->window_width + 1, step_ * kLanes);
    resizer_.start_tile(level, corner_.x, width);
    integrals_.start_tile(width, step_);
    if (has_contrast()) contrast_.start_tile(width, step_);
  }

  // Makes the first `rows` rows of windows ready.
  void extend_to(int rows) {
    while (height_ < (rows - 1) * step_ + cascade_->window_height) {
      std::uint8_t* pixels = pixels_.at(kCacheLine + std::ptrdiff_t{height_} * pixel_pitch_);
      pixels[-1] = 0;
      resizer_.resize_row(corner_.y + height_++, pixels);
      integrals_.add_row(pixels);
      if (!has_contrast()) continue;
      const int top = height_ - cascade_->window_height;
      if (top >= 0 && top % step_ == 0)
        contrast_.measure(columns_, deviations_.at(std::ptrdiff_t{top} * pitch_));
      contrast_.add_row(pixels, pixel_pitch_);
    }
  }

  [[nodiscard]] bool has_contrast() const { return cascade_->kind == model::FeatureKind::haar; }

  // For vectors of neighbours.
  [[nodiscard]] Source source() const {
    return {step_ == 1 ? Layout::plain : Layout::split, integrals_.values(), deviations_.at(0),
            losses_.at(0)};
  }
  [[nodiscard]] int source_offset(unsigned window) const {
    return static_cast<int>(window / kTileWidth * step_ * pitch_ + window % kTileWidth);
  }

  // For single windows. A row may be read on for a whole vector past a window.
  [[nodiscard]] const std::uint8_t* pixels() const { return pixels_.at(kCacheLine); }
  [[nodiscard]] int pixel_pitch() const { return pixel_pitch_; }
  [[nodiscard]] int pixel_offset(unsigned window) const {
    return static_cast<int>((window / kTileWidth * pixel_pitch_ + window % kTileWidth) * step_);
  }

  [[nodiscard]] std::int16_t deviation(int window) const { return *deviations_.at(source_offset(window)); }
  [[nodiscard]] std::int16_t loss(int window) const { return *losses_.at(source_offset(window)); }
  void set_loss(int window, std::int16_t loss) { *losses_.at(source_offset(window)) = loss; }
  [[nodiscard]] float norm(int window) const { return contrast_norm(spread_of(window)); }

  // Which of a vector of neighbours are to be looked at: those that exist and are not flat.
  [[nodiscard]] HWY_INLINE LaneSet live_from(int first) const {
    const LaneSet existing = first_lanes(std::min(columns_ - first % kTileWidth, kLanes));
    if (!has_contrast()) return existing;
    const I16 deviations = hn::Load(kI16, deviations_.at(source_offset(first)));
    const I16 limit = hn::Set(kI16, 10 * kDeviationScale);
    LaneSet live = existing & to_lane_set(kI16, hn::Gt(deviations, limit));
    for (const int lane : EachLane(existing & to_lane_set(kI16, hn::Eq(deviations, limit)))) {
      if (!is_flat(contrast_.area(), spread_of(first + lane))) live |= LaneSet{1} << lane;
    }
    return live;
  }

  [[nodiscard]] Hit hit(int window, double score) const {
    return {corner_.level, corner_.x + window % kTileWidth * step_, corner_.y + window / kTileWidth * step_,
            score};
  }

 private:
  static constexpr int kCacheLine = 64;

  [[nodiscard]] std::int64_t spread_of(int window) const {
    return spread_at(*cascade_, pixels() + pixel_offset(window), pixel_pitch_);
  }

  const model::Tables* cascade_;
  int pitch_;
  int pixel_pitch_;  // An odd number of cache lines, of which one is spare.
  Resizer resizer_;
  Buffer<std::uint8_t> pixels_;
  Integrals integrals_;
  Contrast contrast_;
  Buffer<std::int16_t> deviations_;
  Buffer<std::int16_t> losses_;

  Hit corner_;
  int step_ = 1;
  int columns_ = 0;
  int height_ = 0;  // The rows of pixels so far.
};

}  // namespace haar::kernels::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
