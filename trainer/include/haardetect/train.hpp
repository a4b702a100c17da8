#pragma once

#include <haardetect/export.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <haardetect/detector.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace haar {

/// A labelled rectangle, in pixels and their fractions. (x, y) is its top left corner.
struct Region {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  friend bool operator==(const Region& a, const Region& b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
  }
  friend bool operator!=(const Region& a, const Region& b) { return !(a == b); }
};

/// What is known of one photo.
struct Labels {
  std::vector<Region> objects = {};
  std::vector<Region> ignored = {};  ///< Doubtful objects and crowds: neither examples nor background.
  bool has_background = true;        ///< False for a crop, which shows nothing but its object.
};

/// Labelled photos, whose pixels are asked for only when they are needed.
struct TrainingSet {
  using Reader = std::function<void(const ImageView&)>;

  std::vector<Labels> photos;
  /// Calls `read` with the pixels of a photo, in host memory. Several threads call it at once, and may ask
  /// for a photo again. What it throws ends the training.
  std::function<void(std::size_t photo, const Reader& read)> open;
};

enum class Features : std::uint8_t {
  haar,         ///< Upright rectangles.
  haar_tilted,  ///< Those, and rectangles turned by 45 degrees.
  lbp,
};

/// How the examples are varied.
struct Augmentation {
  bool mirror = false;
  double turn = 5;      ///< The standard deviation of the tilt, in degrees.
  double strength = 1;  ///< Scales the changes of place, size, light and sharpness. 0 turns them off.
};

/// Stages as `opencv_traincascade` defines them: each starts afresh, learns from the examples as they are,
/// and sets its threshold on those. Nothing is held out.
struct ClassicStages {
  int positives = 2000;  ///< For each stage; fewer are used when there are no more.
  int negatives = 1000;
  int stages = 20;
  int max_trees = 100;
  double min_hit_rate = 0.995;
  double max_false_alarm_rate = 0.5;
  double weight_trim_rate = 0.95;
  double stop_at_pass_rate = 0;
  bool basic_shapes = true;  ///< Only the Haar shapes of OpenCV's mode BASIC.
};

struct TrainingOptions {
  Features features = Features::haar;
  Size window = {};  ///< Chosen from the boxes while a side is 0.
  int depth = 0;     ///< Of the deepest trees; 1 gives stumps. 0 chooses by the number of examples.
  Augmentation augmentation = {};
  double speed = 1;          ///< Above 1, the cascade rejects sooner, and finds a little less.
  double effort = 1;         ///< Scales the samples, features and background that each stage looks at.
  int max_nodes = 0;         ///< The size at which the cascade is complete. 0 chooses by the examples.
  double false_rate = 2e-7;  ///< The share of background windows that the finished cascade may pass.
  std::optional<ClassicStages> classic = std::nullopt;  ///< Replaces the five options above it.
  std::uint64_t seed = 0;  ///< One seed gives the same file on every backend and number of threads.
  int memory_mb = 1024;    ///< For background photos. More of them than fit take turns.
  Settings settings = {};
  std::string resume = {};  ///< The XML of a cascade to add stages to. It fixes the window and features.
};

/// The state after a stage.
struct StageReport {
  int stages = 0;
  int nodes = 0;         ///< In the whole cascade, counting repeated trees once.
  int negatives = 0;     ///< That the stage learnt from.
  double recall = 0;     ///< The share of windows on held-out objects that pass every stage so far.
  double pass_rate = 0;  ///< The share of background windows that do.
  double done = 0;       ///< A rough share of the whole training's time, from 0 to 1.
  std::string_view xml;  ///< The whole cascade so far, valid during the call.
};

struct TrainingObserver {
  std::function<void(const StageReport&)> on_stage = nullptr;
  /// Asked many times a second, on the thread that called `train`. True ends the training, which keeps its
  /// finished stages.
  std::function<bool()> should_stop = nullptr;
};

enum class Ending : std::uint8_t { false_rate_reached, size_reached, out_of_negatives, no_progress, stopped };

struct TrainedCascade {
  std::string xml;  ///< In OpenCV's format. Empty only if it was stopped before the first stage.
  Ending ending = Ending::stopped;
  std::vector<std::size_t> held_out;  ///< The photos whose objects and background no tree learnt from.
  Backend backend = Backend::cpu;
};

/// Throws `ArgumentError` for options or photos that nothing can be learnt from.
[[nodiscard]] HAARDETECT_EXPORT TrainedCascade train(const TrainingSet& set,
                                                     const TrainingOptions& options = {},
                                                     const TrainingObserver& observer = {});

/// Why a training ended, as a sentence for its user.
[[nodiscard]] HAARDETECT_EXPORT std::string_view describe(Ending ending);

/// Every cascade that `train` writes has this comment among its first 200 bytes.
inline constexpr std::string_view kTrainedMark = "<!-- Trained with haardetect. -->";

}  // namespace haar
