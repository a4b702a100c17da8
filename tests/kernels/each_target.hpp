#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "tests/support/backends.hpp"

namespace haar::test {

// Runs a check with each instruction set that this processor has.
template <class Check>
void on_each_target(Check check) {
  static const std::vector<Variant> variants = all_variants();
  for (const Variant& variant : variants) {
    if (variant.highway_targets == 0) continue;
    SCOPED_TRACE(variant.name);
    hwy::SetSupportedTargetsForTest(variant.highway_targets);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace haar::test
