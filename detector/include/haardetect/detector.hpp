#pragma once

#include <haardetect/export.h>

#include <haardetect/cascade.hpp>
#include <haardetect/image.hpp>
#include <haardetect/types.hpp>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace haar {

/// The result of `Detector::submit`. Destroying it waits for the work to end.
class HAARDETECT_EXPORT PendingDetections {
 public:
  PendingDetections(PendingDetections&&) noexcept;
  PendingDetections& operator=(PendingDetections&&) noexcept;
  ~PendingDetections();

  /// Whether the scan has ended. `get` still has to group the hits, and on a GPU to scan again after a
  /// flood of them.
  [[nodiscard]] bool ready() const;
  /// Waits for the detections. Call it once.
  [[nodiscard]] std::vector<Detection> get();

 private:
  friend class Detector;
  class State;
  explicit PendingDetections(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// Finds objects with one cascade. Any number of threads may use one detector at once, and copies share
/// its memory and threads. Errors are exceptions derived from `Error`.
class HAARDETECT_EXPORT Detector {
 public:
  explicit Detector(const Cascade& cascade = Cascade(), const Settings& settings = {});

  [[nodiscard]] std::vector<Detection> detect(const ImageView& image, const Options& options = {}) const;

  /// Takes any type that `ImageAdapter` knows, as `cv::Mat` with <haardetect/opencv.hpp>.
  template <class Image>
  [[nodiscard]] auto detect(const Image& image, const Options& options = {}) const
      -> decltype(ImageAdapter<Image>::results({})) {
    return ImageAdapter<Image>::results(detect(ImageAdapter<Image>::view(image), options));
  }

  /// The detections of each image, in order. Faster than a loop, as the images overlap in time.
  [[nodiscard]] std::vector<std::vector<Detection>> detect_batch(const std::vector<ImageView>& images,
                                                                 const Options& options = {},
                                                                 const Checkpoint& checkpoint = {}) const;
  /// The same for views in another container, as a `std::array` or a `std::span`.
  template <class Views, class = decltype(std::begin(std::declval<const Views&>()))>
  [[nodiscard]] auto detect_batch(const Views& images, const Options& options = {},
                                  const Checkpoint& checkpoint = {}) const {
    return detect_batch(std::vector<ImageView>(std::begin(images), std::end(images)), options, checkpoint);
  }
  [[nodiscard]] std::vector<std::vector<Detection>> detect_batch(const ImageStack& images,
                                                                 const Options& options = {},
                                                                 const Checkpoint& checkpoint = {}) const;

  /// Starts on an image and returns. Its pixels must stay alive and unchanged until the result is
  /// collected or destroyed; the detector need not.
  [[nodiscard]] PendingDetections submit(const ImageView& image, const Options& options = {}) const;

  [[nodiscard]] const Cascade& cascade() const;
  /// `cpu` or `cuda`. Where the choice is automatic, the one that took the latest image.
  [[nodiscard]] Backend backend() const;
  [[nodiscard]] int threads() const;

 private:
  class State;
  std::shared_ptr<const State> state_;
};

/// The vector instructions that the CPU backend uses here, as "AVX2".
[[nodiscard]] HAARDETECT_EXPORT std::string cpu_instruction_set();
/// The names of the GPUs, by device number. Empty without a GPU, its driver or a CUDA build.
[[nodiscard]] HAARDETECT_EXPORT std::vector<std::string> cuda_devices();
/// "ready" if there is such a GPU. Otherwise the reason in words: a build without CUDA, no GPU, no driver,
/// or a driver that is too old, with the version needed.
[[nodiscard]] HAARDETECT_EXPORT std::string cuda_status();
[[nodiscard]] HAARDETECT_EXPORT std::string_view version();

}  // namespace haar
