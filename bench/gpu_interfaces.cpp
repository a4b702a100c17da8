// Times each way of handing frames to the CUDA backend, after checking its answers against OpenCV's.
//
//   gpu_interfaces PHOTO_FOLDER CASCADE_FILE [FORM...]      forms as in "bench/workload.hpp"; default: grey

#include <benchmark/benchmark.h>
#include <cuda_runtime.h>

#include <array>
#include <deque>
#include <future>
#include <iostream>
#include <span>
#include <stdexcept>

#include "bench/workload.hpp"

namespace haar::bench {
namespace {

constexpr double kSeconds = 0.05;
constexpr int kRounds = 10;  // Through the photos, for a batch or a stream.
constexpr int kFramesInFlight = 3;
constexpr int kCallers = 4;

using Answers = std::vector<std::vector<Detection>>;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// The photos in three kinds of memory, with OpenCV's answers.
class Frames {
 public:
  Frames(std::vector<cv::Mat> photos, const std::filesystem::path& cascade) : photos_(std::move(photos)) {
    OpenCvDetector opencv(cascade, cv::getNumberOfCPUs());
    for (const cv::Mat& photo : photos_) {
      const std::size_t bytes = photo.step * photo.rows;
      expected.push_back(opencv.detect(photo, {}));
      ImageView view = ordinary.emplace_back(view_of(photo));

      std::copy_n(photo.data, bytes, pinned_memory_.emplace_back(bytes).data());
      view.data = pinned_memory_.back().data();
      pinned.push_back(view);

      void* memory = nullptr;
      check(cudaMalloc(&memory, bytes));
      device_memory_.emplace_back(memory, cudaFree);
      check(cudaMemcpy(memory, photo.data, bytes, cudaMemcpyHostToDevice));
      view.data = memory;
      view.memory = Memory::device;
      on_device.push_back(view);
    }
  }

  std::vector<ImageView> ordinary;
  std::vector<ImageView> pinned;
  std::vector<ImageView> on_device;
  Answers expected;

 private:
  std::vector<cv::Mat> photos_;
  std::vector<PinnedBuffer> pinned_memory_;
  std::vector<std::shared_ptr<void>> device_memory_;
};

// The mean over the photos of the median time of a call.
double one_at_a_time(const Detector& detector, const std::vector<ImageView>& images,
                     const Answers& expected) {
  double total = 0;
  for (std::size_t i = 0; i < images.size(); ++i) {
    require_same(detector.detect(images[i]), expected[i]);
    total += median_ms([&] { benchmark::DoNotOptimize(detector.detect(images[i])); }, kSeconds);
  }
  return total / static_cast<double>(images.size());
}

Answers as_batch(const Detector& detector, std::span<const ImageView> images) {
  return detector.detect_batch(images);
}

Answers as_stream(const Detector& detector, std::span<const ImageView> images) {
  Answers answers;
  std::deque<PendingDetections> in_flight;
  for (auto next = images.begin(); answers.size() < images.size(); in_flight.pop_front()) {
    while (next != images.end() && in_flight.size() < kFramesInFlight)
      in_flight.push_back(detector.submit(*next++));
    answers.push_back(in_flight.front().get());
  }
  return answers;
}

Answers from_threads(const Detector& detector, std::span<const ImageView> images) {
  Answers answers(images.size());
  std::vector<std::future<void>> callers(kCallers);
  for (int caller = 0; caller < kCallers; ++caller) {
    callers[caller] = std::async(std::launch::async, [&, caller] {
      for (std::size_t i = caller; i < images.size(); i += kCallers) answers[i] = detector.detect(images[i]);
    });
  }
  for (std::future<void>& caller : callers) caller.get();
  return answers;
}

// The time a frame when many overlap.
template <auto kDetectAll>
double overlapped(const Detector& detector, const std::vector<ImageView>& images, const Answers& expected) {
  std::vector<ImageView> many;
  for (int round = 0; round < kRounds; ++round) many.append_range(images);
  const Answers answers = kDetectAll(detector, many);
  for (std::size_t i = 0; i < many.size(); ++i) require_same(answers[i], expected[i % images.size()]);
  return median_ms([&] { benchmark::DoNotOptimize(kDetectAll(detector, many)); }, 3 * kSeconds) /
         static_cast<double>(many.size());
}

using Measure = double (*)(const Detector&, const std::vector<ImageView>&, const Answers&);

void run_row(benchmark::State& state, Measure measure, const Detector* detector,
             const std::vector<ImageView>* images, const Answers* expected) {
  double megapixels = 0;
  for (const ImageView& image : *images) megapixels += 1e-6 * image.width * image.height;
  while (state.KeepRunning()) {
    const double ms = measure(*detector, *images, *expected);
    state.SetIterationTime(ms / 1000);
    state.counters["frames_a_second"] = 1000 / ms;
    state.counters["us_a_megapixel"] = 1000 * ms * static_cast<double>(images->size()) / megapixels;
  }
}

struct Row {
  const char* name;
  Measure measure;
  std::vector<ImageView> Frames::* images;
};

constexpr std::array kRows{Row{"device", one_at_a_time, &Frames::on_device},
                           Row{"pinned", one_at_a_time, &Frames::pinned},
                           Row{"host", one_at_a_time, &Frames::ordinary},
                           Row{"batch_device", overlapped<as_batch>, &Frames::on_device},
                           Row{"batch_host", overlapped<as_batch>, &Frames::ordinary},
                           Row{"stream_host", overlapped<as_stream>, &Frames::ordinary},
                           Row{"threads_host", overlapped<from_threads>, &Frames::ordinary}};

void run_all(const std::filesystem::path& folder, const std::filesystem::path& cascade,
             const std::vector<std::string>& forms) {
  const Detector detector(Cascade::from_file(cascade), {.backend = Backend::cuda});
  const std::vector<cv::Mat> photos = read_photos(folder);
  std::deque<Frames> all_frames;
  for (const std::string& form : forms) {
    const Frames& frames = all_frames.emplace_back(in_form(photos, form), cascade);
    for (const Row& row : kRows) {
      const std::string name = short_name(cascade) + "/" + form + "/" + row.name;
      benchmark::RegisterBenchmark(name.c_str(), run_row, row.measure, &detector, &(frames.*row.images),
                                   &frames.expected)
          ->Iterations(1)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace haar::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc < 3) throw std::runtime_error("usage: gpu_interfaces PHOTO_FOLDER CASCADE_FILE [FORM...]");
  std::vector<std::string> forms(argv + 3, argv + argc);
  if (forms.empty()) forms = {"grey"};
  haar::bench::run_all(argv[1], argv[2], forms);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "gpu_interfaces: " << error.what() << '\n';
  return 1;
}
