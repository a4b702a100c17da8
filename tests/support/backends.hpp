// The scalar reference, each instruction set of this CPU and each kind of CUDA engine, used alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <haardetect/detector.hpp>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "detector/backends/device.hpp"

namespace haar::test {

// Without targets and without a limit, it is the scalar reference.
struct Variant {
  std::string name = "Reference";
  std::int64_t highway_targets = 0;
  std::optional<std::size_t> gpu_shared_memory_limit = std::nullopt;

  [[nodiscard]] bool can_run() const { return !gpu_shared_memory_limit || !cuda_devices().empty(); }
};

[[nodiscard]] std::vector<Variant> all_variants();

inline void PrintTo(const Variant& variant, std::ostream* out) { *out << variant.name; }

struct Answer {
  std::vector<Detection> hits;
  std::vector<Detection> groups;

  bool operator==(const Answer&) const = default;
};

// One cascade on one variant. A CPU variant holds the whole process to its instruction set while it lives.
class VariantDetector {
 public:
  VariantDetector(const Variant& variant, std::shared_ptr<const model::Tables> cascade);
  ~VariantDetector();

  [[nodiscard]] Answer detect(const ImageView& image, const Options& options) const;

 private:
  bool limits_highway_;
  std::shared_ptr<const model::Tables> cascade_;
  Threads threads_{0};
  std::unique_ptr<Device> device_;  // Null for the reference.
  std::unique_ptr<Engine> engine_;
};

}  // namespace haar::test
