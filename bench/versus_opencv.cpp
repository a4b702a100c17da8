// Checks our answers against cv::CascadeClassifier's, and times both side by side. docs/performance.md
// explains the rows.

#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <iostream>
#include <sstream>
#include <stdexcept>

#include "bench/workload.hpp"
#include "tests/support/resident_memory.hpp"

namespace haar::bench {
namespace {

constexpr const char* kOptions =
    "{help h        |                     | Show this. Google Benchmark's --benchmark_* options work too}"
    "{@photos       | <none>              | A folder of photos}"
    "{cascades      | frontalface_default | Stock names, XML files, folders of them, or 'stock' for all "
    "of OpenCV's}"
    "{stock-folder  | " HAARDETECT_STOCK_CASCADES
    " | The XML files of the built-in cascades, which OpenCV needs}"
    "{backend       | cpu                 | auto, cpu or cuda}"
    "{target        |                     | The best instruction set that the CPU backend may use, as AVX2}"
    "{threads       | 1                   | Thread counts, for both detectors}"
    "{images        | grey                | Forms of the photos: grey, bgr, crops, or a size as 640x480}"
    "{scale-factors | 1.1                 | From one size searched to the next}"
    "{min-sizes     | 0                   | The smallest sides of a box}"
    "{min-neighbors | 3                   | With 0, hits are not grouped}"
    "{seconds       | 1                   | How long each detector is timed on each photo}"
    "{load          |                     | Also time loading each cascade}"
    "{memory        |                     | Also measure our working memory on a 100 MP image}";

// Options in the plural take several values between commas.
std::vector<std::string> list_of(const cv::CommandLineParser& arguments, const std::string& option) {
  std::vector<std::string> values;
  std::istringstream text(arguments.get<std::string>(option));
  for (std::string value; std::getline(text, value, ',');) values.push_back(value);
  return values;
}

void limit_instruction_set(const std::string& name) {
  // The lowest bit is the best target.
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    if (cpu_instruction_set() == name) return;
  }
  throw std::runtime_error("target '" + name + "' is not one of this processor's instruction sets");
}

struct Times {
  double ours_ms = 0;
  double opencv_ms = 0;
};

struct Contest {
  std::filesystem::path cascade;
  Settings settings;
  Options options;
  double seconds;
};

// The mean over the images of the median time of a call. The detectors take turns, image by image.
Times time_detection(const Contest& contest, const std::vector<cv::Mat>& images, bool new_size_each_call) {
  const Detector detector(Cascade::from_file(contest.cascade), contest.settings);
  OpenCvDetector opencv(contest.cascade, detector.threads());
  static_cast<void>(opencv.detect(images[0], contest.options));  // It allocates on its first call.
  static_cast<void>(detector.detect(images[0], contest.options));

  Times times;
  const std::size_t turn = new_size_each_call ? images.size() : 1;
  for (std::size_t first = 0; first < images.size(); first += turn) {
    std::vector<std::vector<Detection>> ours(turn);
    std::vector<std::vector<Detection>> opencvs(turn);
    const auto time_turn = [&](auto detect, auto& answers) {
      const auto detect_all = [&] {
        for (std::size_t i = 0; i < turn; ++i) answers[i] = detect(images[first + i]);
      };
      return median_ms(detect_all, contest.seconds) / static_cast<double>(images.size());
    };
    times.opencv_ms +=
        time_turn([&](const cv::Mat& image) { return opencv.detect(image, contest.options); }, opencvs);
    times.ours_ms += time_turn(
        [&](const cv::Mat& image) { return detector.detect(view_of(image), contest.options); }, ours);
    for (std::size_t i = 0; i < turn; ++i) require_same(ours[i], opencvs[i]);
  }
  return times;
}

Times time_loading(const Contest& contest, const std::function<Cascade()>& load) {
  return {
      median_ms([&] { benchmark::DoNotOptimize(Detector(load(), contest.settings)); }, contest.seconds),
      median_ms([&] { benchmark::DoNotOptimize(cv::CascadeClassifier(contest.cascade)); }, contest.seconds)};
}

double working_megabytes(const Contest& contest, const cv::Mat& photo) {
  const cv::Mat image = in_form({photo}, "10000x10000")[0];
  const Detector detector(Cascade::from_file(contest.cascade), contest.settings);
  return test::peak_megabytes_of([&] { benchmark::DoNotOptimize(detector.detect(image, contest.options)); });
}

class Rows {
 public:
  explicit Rows(const cv::CommandLineParser& arguments)
      : arguments_(&arguments), photos_(read_photos(arguments.get<std::string>("@photos"))) {
    for (const std::string& name : list_of(arguments, "cascades")) {
      for (const auto& file : cascade_files(name, arguments.get<std::string>("stock-folder"))) {
        for (const std::string& threads : list_of(arguments, "threads")) add_rows(file, threads);
      }
    }
  }

  [[nodiscard]] bool any_failed() const { return any_failed_; }

 private:
  void add_rows(const std::filesystem::path& file, const std::string& threads) {
    Contest contest{
        file,
        {.backend = parse_backend(arguments_->get<std::string>("backend")), .threads = std::stoi(threads)},
        {.min_neighbors = arguments_->get<int>("min-neighbors")},
        arguments_->get<double>("seconds")};
    const std::string name = short_name(file) + "/threads:" + threads;
    if (arguments_->has("load")) add_loading(name, contest);
    if (arguments_->has("memory")) {
      add_row(name + "/memory", [=, this](benchmark::State& state) {
        state.counters["megabytes"] = working_megabytes(contest, photos_[0]);
      });
    }
    for (const std::string& form : list_of(*arguments_, "images")) {
      for (const std::string& scale : list_of(*arguments_, "scale-factors")) {
        for (const std::string& size : list_of(*arguments_, "min-sizes")) {
          contest.options.scale_factor = std::stod(scale);
          contest.options.min_size = {std::stoi(size), std::stoi(size)};
          add_contest(
              cv::format("%s/%s/scale:%s/min:%s", name.c_str(), form.c_str(), scale.c_str(), size.c_str()),
              [=, this] { return time_detection(contest, in_form(photos_, form), form == "crops"); });
        }
      }
    }
  }

  void add_loading(const std::string& name, const Contest& contest) {
    add_contest(name + "/load_xml",
                [=] { return time_loading(contest, [&] { return Cascade::from_file(contest.cascade); }); });
    const std::string builtin = short_name(contest.cascade);
    if (std::ranges::count(Cascade::builtin_names(), builtin) == 0) return;
    add_contest(name + "/load_builtin",
                [=] { return time_loading(contest, [&] { return Cascade::builtin(builtin); }); });
  }

  void add_contest(const std::string& name, const std::function<Times()>& measure) {
    add_row(name, [=](benchmark::State& state) {
      const Times times = measure();
      state.SetIterationTime(times.ours_ms / 1000);
      state.counters["opencv_ms"] = times.opencv_ms;
      state.counters["ratio"] = times.opencv_ms / times.ours_ms;
    });
  }

  // A row repeats its own calls, so that it can take medians.
  void add_row(const std::string& name, const std::function<void(benchmark::State&)>& run) {
    const auto run_once = [=, this](benchmark::State& state) {
      try {
        while (state.KeepRunning()) run(state);
      } catch (const std::exception& error) {
        state.SkipWithError(error.what());
        any_failed_ = true;
      }
    };
    benchmark::RegisterBenchmark(name.c_str(), run_once)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }

  const cv::CommandLineParser* arguments_;
  std::vector<cv::Mat> photos_;
  bool any_failed_ = false;
};

}  // namespace
}  // namespace haar::bench

int main(int argc, char** argv) try {
  const cv::CommandLineParser arguments(argc, argv, haar::bench::kOptions);
  if (arguments.has("help") || !arguments.has("@photos")) {
    arguments.printMessage();
    return arguments.has("help") ? 0 : 2;
  }
  benchmark::Initialize(&argc, argv);
  if (arguments.has("target")) haar::bench::limit_instruction_set(arguments.get<std::string>("target"));
  benchmark::AddCustomContext("backend", arguments.get<std::string>("backend"));
  benchmark::AddCustomContext("instruction_set", haar::cpu_instruction_set());
  benchmark::AddCustomContext("opencv", cv::getVersionString());

  haar::bench::Rows rows(arguments);
  if (!arguments.check()) {
    arguments.printErrors();
    return 2;
  }
  benchmark::RunSpecifiedBenchmarks();
  return rows.any_failed() ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << "versus_opencv: " << error.what() << '\n';
  return 1;
}
