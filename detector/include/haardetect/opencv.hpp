// Detection on OpenCV's images. Header-only: it needs OpenCV's core module, and the library itself none.
#pragma once

#include <array>
#include <concepts>
#include <haardetect/haardetect.hpp>
#include <optional>
#include <string>
#include <vector>

// Under C++20, older OpenCV headers raise this warning dozens of times.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-enum-enum-conversion"
#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>
#pragma GCC diagnostic pop

namespace haar {
namespace detail {

[[nodiscard]] inline Sample sample_of(int type) {
  switch (CV_MAT_DEPTH(type)) {
    case CV_8U:
      return Sample::u8;
    case CV_16U:
      return Sample::u16;
    case CV_32F:
      return Sample::f32;
    case CV_64F:
      return Sample::f64;
    default:
      throw ArgumentError("image is " + cv::typeToString(type) + "; convert it to 8U, 16U, 32F or 64F");
  }
}

[[nodiscard]] inline Channels channels_of(int type) {
  constexpr std::array kByCount{Channels::grey, Channels::grey_alpha, Channels::bgr, Channels::bgra};
  if (CV_MAT_CN(type) > std::ssize(kByCount)) {
    throw ArgumentError("image is " + cv::typeToString(type) + "; give it from 1 to 4 channels");
  }
  return kByCount[CV_MAT_CN(type) - 1];
}

template <class Matrix>
[[nodiscard]] ImageView view_of_rows(const Matrix& image) {
  return {.data = image.data,
          .width = image.cols,
          .height = image.rows,
          .channels = channels_of(image.type()),
          .row_stride = image.empty() ? 0 : image.ptr(image.rows > 1 ? 1 : 0) - image.ptr(0),
          .sample = sample_of(image.type())};
}

}  // namespace detail

/// Borrows the pixels of a grey, BGR or BGRA matrix or sub-matrix.
[[nodiscard]] inline ImageView view_of(const cv::Mat& image) {
  if (image.dims > 2) {
    throw ArgumentError("image has " + std::to_string(image.dims) + " dimensions; give rows and columns");
  }
  return detail::view_of_rows(image);
}

/// The same in device memory. `stream` is the `cudaStream_t` that detection is ordered on, as from
/// `cv::cuda::Stream::cudaPtr()`.
[[nodiscard]] inline ImageView view_of(const cv::cuda::GpuMat& image, void* stream = nullptr) {
  ImageView view = detail::view_of_rows(image);
  view.memory = Memory::device;
  view.stream = stream;
  return view;
}

[[nodiscard]] inline cv::Rect to_rect(const Box& box) { return {box.x, box.y, box.width, box.height}; }

template <class Image>
concept OpenCvImage = std::derived_from<Image, cv::Mat> || std::derived_from<Image, cv::_InputArray> ||
                      std::same_as<Image, cv::UMat> || std::same_as<Image, cv::MatExpr> ||
                      std::same_as<Image, cv::cuda::GpuMat>;

/// Lets `Detector::detect` take OpenCV's images, for which it gives a `std::vector<cv::Rect>`.
template <OpenCvImage Image>
struct ImageAdapter<Image> {
  /// A `cv::UMat` or an expression has pixels in reach only while some matrix holds them.
  struct HeldView : ImageView {
    cv::Mat holder;
  };

  static HeldView view(cv::InputArray image) {
    if (image.isGpuMat()) return {view_of(*static_cast<const cv::cuda::GpuMat*>(image.getObj())), {}};
    const cv::Mat matrix = image.getMat();
    return {view_of(matrix), matrix};
  }

  static std::vector<cv::Rect> results(const std::vector<Detection>& detections) {
    std::vector<cv::Rect> boxes;
    boxes.reserve(detections.size());
    for (const Detection& detection : detections) boxes.push_back(to_rect(detection.box));
    return boxes;
  }
};

/// The faces in an image, by one default `Detector` that all callers share. Without a minimum size
/// it takes `kDefaultMinShare`; a `min_size` of {1, 1} searches everything.
[[nodiscard]] inline std::vector<cv::Rect> detect(cv::InputArray image, Options options = {}) {
  if (options.min_size == Size() && options.min_share == 0) options.min_share = kDefaultMinShare;
  // Never destroyed: at exit, other threads may still detect and the GPU's runtime may be gone.
  static const Detector* const detector = new Detector();
  return detector->detect(image, options);
}

/// Values for the `flags` of `detectMultiScale`. They change nothing, here or in OpenCV 4.
enum : int {
  CASCADE_DO_CANNY_PRUNING = 1,
  CASCADE_SCALE_IMAGE = 2,
  CASCADE_FIND_BIGGEST_OBJECT = 4,
  CASCADE_DO_ROUGH_SEARCH = 8,
};

/// Stands in for `cv::CascadeClassifier`, with its results on one thread, and its `cv::Exception` in place
/// of an `Error`. Any number of threads may detect with one classifier at once.
class CascadeClassifier {
 public:
  CascadeClassifier() = default;
  CascadeClassifier(const std::string& name_or_path) { load(name_or_path); }

  /// Takes a file or a built-in name. A failure leaves the classifier empty, and `load_error` says why.
  bool load(const std::string& name_or_path) {
    detector_.reset();
    try {
      detector_.emplace(Cascade::load(name_or_path));
      load_error_.clear();
    } catch (const Error& error) {
      load_error_ = error.what();
    }
    return !empty();
  }

  [[nodiscard]] bool empty() const { return !detector_; }
  [[nodiscard]] const std::string& load_error() const { return load_error_; }

  [[nodiscard]] cv::Size getOriginalWindowSize() const {
    const Size window = detector().cascade().window();
    return {window.width, window.height};
  }

  void detectMultiScale(cv::InputArray image, std::vector<cv::Rect>& objects, double scale_factor = 1.1,
                        int min_neighbors = 3, int /*flags*/ = 0, cv::Size min_size = {},
                        cv::Size max_size = {}) const {
    find(image, objects, scale_factor, min_neighbors, min_size, max_size);
  }

  void detectMultiScale(cv::InputArray image, std::vector<cv::Rect>& objects, std::vector<int>& neighbors,
                        double scale_factor = 1.1, int min_neighbors = 3, int /*flags*/ = 0,
                        cv::Size min_size = {}, cv::Size max_size = {}) const {
    const std::vector<Detection> found =
        find(image, objects, scale_factor, min_neighbors, min_size, max_size);
    neighbors.clear();
    for (const Detection& detection : found) neighbors.push_back(detection.neighbors);
  }

  /// Without `output_reject_levels`, it leaves the levels and weights empty.
  void detectMultiScale(cv::InputArray image, std::vector<cv::Rect>& objects, std::vector<int>& reject_levels,
                        std::vector<double>& level_weights, double scale_factor = 1.1, int min_neighbors = 3,
                        int /*flags*/ = 0, cv::Size min_size = {}, cv::Size max_size = {},
                        bool output_reject_levels = false) const {
    const std::vector<Detection> found =
        find(image, objects, scale_factor, min_neighbors, min_size, max_size);
    reject_levels.clear();
    level_weights.clear();
    if (!output_reject_levels) return;
    reject_levels.assign(found.size(), detector().cascade().stage_count());
    for (const Detection& detection : found) level_weights.push_back(detection.score);
  }

 private:
  [[nodiscard]] const Detector& detector() const {
    if (empty()) CV_Error(cv::Error::StsError, "the classifier is empty: " + load_error_);
    return *detector_;
  }

  std::vector<Detection> find(cv::InputArray image, std::vector<cv::Rect>& objects, double scale_factor,
                              int min_neighbors, cv::Size min_size, cv::Size max_size) const try {
    using Adapter = ImageAdapter<cv::Mat>;
    const Options options{.scale_factor = scale_factor,
                          .min_neighbors = min_neighbors,
                          .min_size = {min_size.width, min_size.height},
                          .max_size = {max_size.width, max_size.height},
                          .order = Order::scan,
                          .lenient = true};
    std::vector<Detection> found = detector().detect(Adapter::view(image), options);
    objects = Adapter::results(found);
    return found;
  } catch (const ArgumentError& error) {
    CV_Error(cv::Error::StsBadArg, error.what());
  } catch (const DeviceError& error) {
    CV_Error(cv::Error::GpuApiCallError, error.what());
  }

  std::optional<Detector> detector_;
  std::string load_error_ = "no cascade was loaded";
};

}  // namespace haar
