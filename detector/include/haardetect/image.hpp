#pragma once

#include <haardetect/export.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace haar {

inline constexpr std::int64_t kMaxImagePixels = 1'000'000'000;
inline constexpr int kMaxImageSide = 1'000'000;

/// A pixel's channels, in order. Alpha is ignored.
enum class Channels : std::uint8_t { grey, grey_alpha, bgr, bgra, rgb, rgba };

/// Each sample is first rounded to 8 bits: `u16` as v / 257; `f32` and `f64` as 255 v, clamped. A float
/// that is NaN or outside -0.5..1.5 is an error.
enum class Sample : std::uint8_t { u8, u16, f32, f64 };

enum class Memory : std::uint8_t { host, device };

/// Borrowed pixels in any layout. Strides count bytes and may be negative; one left unset is that of a
/// packed image with interleaved channels.
struct ImageView {
  const void* data = nullptr;  ///< The first channel of the top left pixel.
  int width = 0;
  int height = 0;
  Channels channels = Channels::grey;
  std::optional<std::ptrdiff_t> row_stride = std::nullopt;
  Sample sample = Sample::u8;
  std::optional<std::ptrdiff_t> pixel_stride = std::nullopt;
  std::optional<std::ptrdiff_t> channel_stride = std::nullopt;
  Memory memory = Memory::host;
  /// For device memory, the `cudaStream_t` that detection is ordered on. Null is the default stream.
  void* stream = nullptr;
};

/// A 3D block: `count` images of one layout, each `slice_stride` bytes after the one before.
struct ImageStack {
  ImageView first;
  int count = 0;
  std::optional<std::ptrdiff_t> slice_stride = std::nullopt;
};

/// Specialise this to let detectors, searches and trackers take another image type, with the static functions
/// `ImageView view(const Image&)` and `results(std::vector<Detection>)`, which `Detector::detect` returns.
template <class Image, class Enable = void>
struct ImageAdapter {};

/// Page-locked host memory. A GPU fetches a grey frame from it directly, which saves a copy.
class HAARDETECT_EXPORT PinnedBuffer {
 public:
  /// Throws `DeviceError` where there is no GPU.
  explicit PinnedBuffer(std::size_t bytes);

  [[nodiscard]] std::uint8_t* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::shared_ptr<std::uint8_t> memory_;
  std::size_t size_;
};

}  // namespace haar
