// Long runs and huge inputs: whether memory stays flat, and whether cost grows in proportion to the work.
//
//   soak cpu|cuda [calls] [frames] [detectors] [pixels] [hits] [wrap]      without a part, all of them

#include <malloc.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <functional>
#include <haardetect/haardetect.hpp>
#include <iostream>
#include <memory>
#include <print>
#include <string>

#include "cascade/load.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/files.hpp"
#include "tests/support/images.hpp"
#include "tests/support/random.hpp"
#include "tests/support/random_cascade.hpp"
#include "tests/support/resident_memory.hpp"

namespace haar::test {
namespace {

constexpr Size k12Megapixels{4000, 3000};
constexpr Size k120Megapixels{12000, 10000};

// All that is in use on the first GPU, so nothing else should run there.
double device_megabytes(Backend backend) {
  if (backend != Backend::cuda) return 0;
  const std::unique_ptr<FILE, int (*)(FILE*)> output(
      // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed
      popen("nvidia-smi -i 0 --query-gpu=memory.used --format=csv,noheader,nounits", "r"), pclose);
  std::array<char, 32> line{};
  if (!output || std::fgets(line.data(), line.size(), output.get()) == nullptr) {
    throw std::runtime_error("nvidia-smi did not answer");
  }
  return std::stod(line.data());
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void expect(bool is_right, const std::string& what) {
  if (!is_right) throw std::runtime_error("wrong answer on " + what);
}

ImageView corner_of(const GreyImage& image, Size size) {
  return {image.pixels.data(), size.width, size.height, Channels::grey, image.width};
}

void watch_memory(Backend backend, int steps, const std::function<void(int)>& step) {
  constexpr int kReports = 5;
  for (int done = 0; done < steps;) {
    const double seconds = seconds_of([&] {
      for (const int end = done + steps / kReports; done < end; ++done) step(done);
    });
    const struct mallinfo2 heap = mallinfo2();
    std::println("  after {:6}: heap {:8.3f} MB, resident {:6.1f} MB, device {:5.0f} MB, {:8.1f} us each",
                 done, (heap.uordblks + heap.hblkhd) / 1048576.0, resident_megabytes(),
                 device_megabytes(backend), 1e6 * seconds * kReports / steps);
  }
}

// Goes round a fixed list of random sizes, and holds each answer to the CPU's.
void repeat_sizes(Backend backend, int steps, Size least, Size most) {
  const GreyImage faces = tiled_portrait(most.width, most.height);
  const Options options{.min_neighbors = 0};
  std::vector<ImageView> images(199);
  Random random(1);
  for (ImageView& image : images) {
    image = corner_of(faces,
                      {random.between(least.width, most.width), random.between(least.height, most.height)});
  }
  const auto expected = Detector(Cascade(), {Backend::cpu}).detect_batch(images, options);
  const Detector detector(Cascade(), {backend});
  watch_memory(backend, steps, [&](int step) {
    const std::size_t i = random.bits() % images.size();
    const auto found =
        step % 8 == 0 ? detector.submit(images[i], options).get() : detector.detect(images[i], options);
    expect(found == expected[i], "step " + std::to_string(step));
  });
}

void small_calls(Backend backend) { repeat_sizes(backend, 100'000, {16, 16}, {64, 64}); }

void changing_frames(Backend backend) { repeat_sizes(backend, 20'000, {64, 48}, {960, 540}); }

void many_detectors(Backend backend) {
  const std::string xml = read_file(stock_cascade_file("lbp_frontalface"));
  watch_memory(backend, 1000, [&](int step) {
    const Detector detector(step % 2 == 0 ? Cascade() : Cascade::from_memory(xml), {backend});
    expect(!detector.detect(corner_of(portrait(), {240, 200})).empty(), "detector " + std::to_string(step));
  });
}

// The memory is what a new detector adds to the image itself. The time is that of its second call.
void measure_cost(Backend backend, const Cascade& cascade, const GreyImage& image) {
  const ImageView view = corner_of(image, {image.width, image.height});
  const Detector detector(cascade, {backend});
  const double device_before = device_megabytes(backend);
  std::size_t hits = 0;
  double seconds = 0;
  const double host_peak = peak_megabytes_of([&] {
    hits = detector.detect(view, {.min_neighbors = 0}).size();
    seconds = seconds_of([&] { static_cast<void>(detector.detect(view)); });
  });
  std::println("  {:5.1f} MP, {:7} hits: {:8.1f} ms, host peak +{:.0f} MB, device +{:.0f} MB",
               image.pixels.size() / 1e6, hits, 1e3 * seconds, host_peak,
               device_megabytes(backend) - device_before);
}

void more_pixels(Backend backend) {
  for (const auto [width, height] : {k12Megapixels, k120Megapixels}) {
    measure_cost(backend, Cascade::builtin("frontalface_alt2"), tiled_portrait(width, height));
  }
}

void more_hits(Backend backend) {
  const Cascade lax = Cascade::from_memory(random_cascade_xml({.stages = 1, .lbp = true}, 1));
  for (const int side : {302, 865}) measure_cost(backend, lax, noise_image(side, side, 1));
}

// A face goes into the last corner, where the integrals have wrapped most often.
GreyImage huge_image(const std::string& colour) {
  const auto [width, height] = k120Megapixels;
  GreyImage image = noise_image(width, height, 1);
  if (colour != "noise") std::ranges::fill(image.pixels, colour == "white" ? 255 : 0);
  const kernels::GreyPlane face = portrait().plane();
  for (int y = 0; y < face.height; ++y) {
    const std::ptrdiff_t row_end = std::ptrdiff_t{width} * (height - face.height + y + 1);
    std::copy_n(face.row(y), face.width, image.pixels.begin() + row_end - face.width);
  }
  return image;
}

void wrapping_integrals(Backend backend) {
  const std::array colours{"white", "black", "noise"};
  const std::array cascades{read_file(stock_cascade_file("frontalface_alt2")),
                            random_cascade_xml({.stages = 9, .most_trees = 2, .tilted = true}, 1),
                            random_cascade_xml({.stages = 9, .most_trees = 2, .lbp = true}, 1)};
  const std::array names{"frontalface_alt2", "tilted", "LBP"};
  const Options options{.scale_factor = 4.5, .min_neighbors = 0};
  Threads(0).for_each(colours.size() * cascades.size(), [&](int task) {
    const std::size_t colour = task / cascades.size();
    const std::size_t kind = task % cascades.size();
    const GreyImage image = huge_image(colours[colour]);
    const ImageView view = corner_of(image, k120Megapixels);
    const auto found = Detector(Cascade::from_memory(cascades[kind]), {backend}).detect(view, options);
    const std::string name = std::string(colours[colour]) + ", " + names[kind];
    expect(found == VariantDetector({}, model::load_bytes(cascades[kind])).detect(view, options).hits, name);
    std::println("  120 MP of {}: the reference's {} hits", name, found.size());
  });
}

struct Part {
  const char* name;
  void (*run)(Backend);
};

constexpr std::array kParts{Part{"calls", small_calls},        Part{"frames", changing_frames},
                            Part{"detectors", many_detectors}, Part{"pixels", more_pixels},
                            Part{"hits", more_hits},           Part{"wrap", wrapping_integrals}};

}  // namespace
}  // namespace haar::test

int main(int argc, char** argv) try {
  using haar::test::kParts;
  if (argc < 2) throw std::runtime_error("usage: soak cpu|cuda [calls frames detectors pixels hits wrap]");
  const haar::Backend backend = haar::parse_backend(argv[1]);
  std::vector<std::string> names(argv + 2, argv + argc);
  if (names.empty()) std::ranges::transform(kParts, std::back_inserter(names), &haar::test::Part::name);
  for (const std::string& name : names) {
    const auto* part = std::ranges::find_if(kParts, [&](const auto& known) { return name == known.name; });
    if (part == kParts.end()) throw std::runtime_error("there is no part named " + name);
    std::println("{}", part->name);
    part->run(backend);
    std::fflush(stdout);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "soak: " << error.what() << '\n';
  return 1;
}
