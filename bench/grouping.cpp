// Times the way from a backend's hits, in any order, to grouped detections. The hits are the raw hits of
// real faces, repeated over an ever larger image.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "cascade/builtin.hpp"
#include "detector/pipeline/request.hpp"
#include "tests/support/images.hpp"

namespace haar {
namespace {

void group_hits_of_faces(benchmark::State& state) {
  const model::Tables& cascade = *model::find_builtin("frontalface_default");
  const Size window{cascade.window_width, cascade.window_height};
  const test::GreyImage& face = test::portrait();
  Frame frame{pixels_of(face.plane())};
  const Request of_face{frame, {}, window};
  const Threads threads(1);
  const std::unique_ptr<Device> cpu = open_cpu(threads);
  const Hits hits_of_face = cpu->prepare(cascade)->scan(of_face.frame, of_face.levels);

  const auto count = static_cast<std::size_t>(state.range());
  const auto across = static_cast<int>(
      std::ceil(std::sqrt(static_cast<double>(count) / static_cast<double>(hits_of_face.size()))));
  // The pixels are never read.
  frame.pixels.width += across * face.width / 2;
  frame.pixels.height += across * face.height / 2;
  const Request request{frame, {}, window};
  std::vector<kernels::Hit> hits;
  for (std::size_t i = 0; i < count; ++i) {
    const auto copy = static_cast<int>(i / hits_of_face.size());
    const auto [column, row] = std::div(copy, across);
    kernels::Hit hit = hits_of_face[i % hits_of_face.size()];
    const float scale = request.levels[hit.level].scale;
    hit.x += static_cast<int>(static_cast<float>(column * face.width) / 2 / scale);
    hit.y += static_cast<int>(static_cast<float>(row * face.height) / 2 / scale);
    hits.push_back(hit);
  }
  std::ranges::shuffle(hits, std::mt19937(1));  // NOLINT(bugprone-random-generator-seed): runs must agree

  std::size_t groups = 0;
  while (state.KeepRunning()) groups = request.detections(hits).size();
  state.counters["groups"] = static_cast<double>(groups);
}

BENCHMARK(group_hits_of_faces)->RangeMultiplier(10)->Range(1000, 1'000'000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace haar

BENCHMARK_MAIN();
