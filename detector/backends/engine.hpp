// The private interface of a backend: an image and its levels in, hits out.
#pragma once

#include <haardetect/image.hpp>
#include <memory>
#include <vector>

#include "kernels/views.hpp"

namespace haar {

// A checked image, and the levels to scan: one at least.
struct Frame {
  kernels::Pixels pixels;
  Memory memory = Memory::host;
  void* stream = nullptr;
  std::vector<kernels::Level> levels;
};

// A scan in flight. Destroying it waits until the frame is no longer read.
class Scan {
 public:
  virtual ~Scan() = default;

  [[nodiscard]] virtual bool ready() const = 0;
  // Waits for the hits, which come in any order. Call it once.
  [[nodiscard]] virtual std::vector<kernels::Hit> finish() = 0;
};

// Runs one cascade on one kind of processor. Any number of threads may use it at once.
class Engine {
 public:
  virtual ~Engine() = default;

  // The hits, in any order.
  [[nodiscard]] virtual std::vector<kernels::Hit> scan(const Frame& frame) const = 0;
  // The same without waiting. The engine and the frame must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Scan> start(const Frame& frame) const = 0;
};

}  // namespace haar
