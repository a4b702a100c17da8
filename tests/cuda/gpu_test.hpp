#pragma once

#include <gtest/gtest.h>

#include <haardetect/haardetect.hpp>

#include "tests/support/detections.hpp"

namespace haar::test {

class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    if (cuda_devices().empty()) GTEST_SKIP() << "There is no GPU.";
  }
};

inline Detector detector_on(Backend backend) { return Detector(stock_faces(), {.backend = backend}); }

inline constexpr Options kRawHits{.min_neighbors = 0};

}  // namespace haar::test
