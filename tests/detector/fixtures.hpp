// Bases for tests that repeat on each backend. Those of a GPU have `Cuda` in their name.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/backends.hpp"
#include "tests/support/detections.hpp"

namespace haar::test {

// For `all_variants()`.
class VariantTest : public testing::TestWithParam<Variant> {
 protected:
  void SetUp() override {
    if (!GetParam().can_run()) GTEST_SKIP() << "There is no GPU.";
  }
};

// For the public backends.
class BackendTest : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::cuda && cuda_devices().empty()) GTEST_SKIP() << "There is no GPU.";
  }
};

}  // namespace haar::test
