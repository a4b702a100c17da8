// The part of <haardetect/opencv.hpp> that takes OpenCV's images and sizes.
#pragma once

#include <haardetect/bridge.hpp>
#include <haardetect/error.hpp>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#ifdef __cpp_structured_bindings  // C++17, also where `__cplusplus` understates it, as with MSVC.
#include <haardetect/haardetect.hpp>
#endif

// Under C++20, older OpenCV headers raise this warning dozens of times.
#if defined(__GNUC__) && __cplusplus >= 202002L
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-enum-enum-conversion"
#endif
#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#if defined(__GNUC__) && __cplusplus >= 202002L
#pragma GCC diagnostic pop
#endif

namespace haar {

template <>
struct ConvertsToSize<cv::Size> : std::true_type {};

inline cv::Rect to_rect(const Box& box) { return {box.x, box.y, box.width, box.height}; }

namespace detail {

inline haar_sample sample_of(int type) {
  switch (CV_MAT_DEPTH(type)) {
    case CV_8U:
      return HAAR_U8;
    case CV_16U:
      return HAAR_U16;
    case CV_32F:
      return HAAR_F32;
    case CV_64F:
      return HAAR_F64;
    default:
      throw ArgumentError("image is " + cv::typeToString(type) + "; convert it to 8U, 16U, 32F or 64F");
  }
}

template <class Matrix>
haar_image rows_of(const Matrix& matrix, haar_memory memory) {
  if (matrix.channels() > 4) {
    throw ArgumentError("image is " + cv::typeToString(matrix.type()) + "; give it from 1 to 4 channels");
  }
  haar_image image{};
  image.data = matrix.data;
  image.width = matrix.cols;
  image.height = matrix.rows;
  image.channels = HAAR_GREY + matrix.channels() - 1;  // The first four layouts go by their count.
  image.sample = sample_of(matrix.type());
  if (matrix.rows > 1 && !matrix.empty()) image.row_stride = matrix.ptr(1) - matrix.ptr(0);
  image.memory = memory;
  return image;
}

/// A 16-bit matrix that holds a sensor's 8 to 14 bits as they came becomes the top 8 of those.
inline cv::Mat in_full_range(const cv::Mat& matrix) {
  const int channels = matrix.channels();
  if (matrix.depth() != CV_16U || channels > 4) return matrix;
  const cv::Mat without_alpha =
      channels % 2 == 1 ? matrix : matrix.mul(channels == 2 ? cv::Scalar(1) : cv::Scalar(1, 1, 1));
  const double brightest = cv::norm(without_alpha, cv::NORM_INF);
  if (brightest >= 1 << 14) return matrix;
  double scale = 1;
  while (brightest * scale >= 256) scale /= 2;
  cv::Mat top;
  matrix.convertTo(top, CV_8U, scale, (scale - 1) / 2);  // The offset makes it round down.
  return top;
}

/// Any of OpenCV's images. A `cv::UMat` or an expression has pixels in reach only while a matrix holds them.
struct HeldImage {
  explicit HeldImage(cv::InputArray array)
      : HeldImage(array, array.isGpuMat() ? cv::Mat() : in_full_range(array.getMat())) {}

  HeldImage(cv::InputArray array, cv::Mat on_host)
      : holder(std::move(on_host)),
        image(array.isGpuMat() ? rows_of(*static_cast<const cv::cuda::GpuMat*>(array.getObj()), HAAR_DEVICE)
                               : rows_of(holder, HAAR_HOST)) {
    if (holder.dims > 2) {
      throw ArgumentError("image has " + std::to_string(holder.dims) + " dimensions; give rows and columns");
    }
  }

  cv::Mat holder;
  haar_image image;
};

inline std::vector<cv::Rect> rects_of(const std::vector<Detection>& detections) {
  std::vector<cv::Rect> boxes;
  boxes.reserve(detections.size());
  for (const Detection& detection : detections) boxes.push_back(to_rect(detection.box));
  return boxes;
}

}  // namespace detail

/// The faces in an image, by one default `Detector` that all callers share. Without a minimum size
/// it takes `kDefaultMinShare`; a `min_size` of {1, 1} searches everything.
inline std::vector<cv::Rect> detect(cv::InputArray image, Options options = {}) {
  if (options.min_size == Size() && options.min_share == 0) options.min_share = kDefaultMinShare;
  return detail::rects_of(Bridge::shared().detect(detail::HeldImage(image).image, options));
}

#ifdef __cpp_structured_bindings

/// Borrows the pixels of a grey, BGR or BGRA matrix or sub-matrix.
[[nodiscard]] inline ImageView view_of(const cv::Mat& image) {
  return Bridge::view_of(detail::HeldImage(image, image).image);
}

/// The same in device memory. `stream` is the `cudaStream_t` that detection is ordered on, as from
/// `cv::cuda::Stream::cudaPtr()`.
[[nodiscard]] inline ImageView view_of(const cv::cuda::GpuMat& image, void* stream = nullptr) {
  ImageView view = Bridge::view_of(detail::HeldImage(image).image);
  view.stream = stream;
  return view;
}

template <class Image>
inline constexpr bool kIsOpenCvImage =
    std::is_base_of_v<cv::Mat, Image> || std::is_base_of_v<cv::_InputArray, Image> ||
    std::is_same_v<Image, cv::UMat> || std::is_same_v<Image, cv::MatExpr> ||
    std::is_same_v<Image, cv::cuda::GpuMat>;

/// Lets detectors, searches and trackers take OpenCV's images. `Detector::detect` gives `cv::Rect`s for them.
template <class Image>
struct ImageAdapter<Image, std::enable_if_t<kIsOpenCvImage<Image>>> {
  struct HeldView : ImageView {
    cv::Mat holder;
  };

  static HeldView view(cv::InputArray image) {
    const detail::HeldImage held(image);
    return {Bridge::view_of(held.image), held.holder};
  }

  static std::vector<cv::Rect> results(const std::vector<Detection>& found) {
    return detail::rects_of(found);
  }
};

#endif

}  // namespace haar
