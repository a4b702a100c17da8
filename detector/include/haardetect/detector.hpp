#pragma once

#include <haardetect/export.h>

#include <cstdint>
#include <haardetect/cascade.hpp>
#include <haardetect/geometry.hpp>
#include <haardetect/image.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace haar {

inline constexpr int kMaxPyramidLevels = 10'000;

enum class Order : std::uint8_t {
  most_neighbors_first,  ///< Ties keep the scan order.
  scan,                  ///< OpenCV's on one thread: by the size, row and column of each group's first hit.
};

/// What to look for. The first four mean what they do in OpenCV's `detectMultiScale`.
struct Options {
  double scale_factor = 1.1;  ///< From one size searched to the next; above 1.
  int min_neighbors = 3;      ///< A detection needs more raw hits than this. 0 gives the raw hits.
  Size min_size = {};
  Size max_size = {};  ///< No limit while a side is 0.
  Order order = Order::most_neighbors_first;
  /// Takes negative sizes and neighbours, and a minimum above the maximum, as OpenCV does, not as errors.
  bool lenient = false;
};

struct Detection {
  Box box;
  int neighbors = 0;  ///< How many raw hits were merged into it.
  double score = 0;   ///< The largest last-stage sum among them: OpenCV's level weight.

  bool operator==(const Detection&) const = default;
};

/// Every backend gives the same detections.
enum class Backend : std::uint8_t {
  automatic,  ///< The CPU, and a GPU, if there is one, once there is enough work to repay its start.
  cpu,
  cuda,
};

/// Where a detector runs.
struct Settings {
  std::optional<Backend> backend = std::nullopt;  ///< Unset: `HAARDETECT_BACKEND`, or else automatic.
  int threads = 0;                                ///< 0: `HAARDETECT_THREADS`, or else every core.
  int device = 0;  ///< The GPU for host images. An image in device memory is scanned where it lies.
};

/// The result of `Detector::submit`. Destroying it waits for the work to end.
class HAARDETECT_EXPORT PendingDetections {
 public:
  class Job;

  explicit PendingDetections(std::unique_ptr<Job> job);
  PendingDetections(PendingDetections&&) noexcept;
  PendingDetections& operator=(PendingDetections&&) noexcept;
  ~PendingDetections();

  /// Whether the scan has ended. `get` still has to group the hits, and on a GPU to scan again after a
  /// flood of them.
  [[nodiscard]] bool ready() const;
  /// Waits for the detections. Call it once.
  [[nodiscard]] std::vector<Detection> get();

 private:
  std::unique_ptr<Job> job_;
};

class Scanner;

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
  [[nodiscard]] std::vector<std::vector<Detection>> detect_batch(std::span<const ImageView> images,
                                                                 const Options& options = {}) const;
  [[nodiscard]] std::vector<std::vector<Detection>> detect_batch(const ImageStack& images,
                                                                 const Options& options = {}) const;

  /// Starts on an image and returns. Its pixels must stay alive and unchanged until the result is
  /// collected or destroyed; the detector need not.
  [[nodiscard]] PendingDetections submit(const ImageView& image, const Options& options = {}) const;

  [[nodiscard]] const Cascade& cascade() const;
  /// `cpu` or `cuda`. Where the choice is automatic, the one that took the latest image.
  [[nodiscard]] Backend backend() const;
  [[nodiscard]] int threads() const;

 private:
  std::shared_ptr<const Scanner> scanner_;
};

/// "auto", "cpu" or "cuda".
[[nodiscard]] HAARDETECT_EXPORT std::string_view to_string(Backend backend);
/// The reverse; throws `ArgumentError` for another name.
[[nodiscard]] HAARDETECT_EXPORT Backend parse_backend(std::string_view name);

/// The vector instructions that the CPU backend uses here, as "AVX2".
[[nodiscard]] HAARDETECT_EXPORT std::string cpu_instruction_set();
/// The names of the GPUs, by device number. Empty without a GPU, its driver or a CUDA build.
[[nodiscard]] HAARDETECT_EXPORT std::vector<std::string> cuda_devices();
[[nodiscard]] HAARDETECT_EXPORT std::string_view version();

}  // namespace haar
