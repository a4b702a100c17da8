// What the tests of the public interface share.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <haardetect/detector.hpp>
#include <iomanip>
#include <ostream>
#include <string>
#include <vector>

#include "tests/support/images.hpp"

namespace haar {

inline void PrintTo(const Detection& found, std::ostream* out) {
  *out << found.box.width << 'x' << found.box.height << " at " << found.box.x << ',' << found.box.y << " of "
       << found.neighbors << " hits with score " << std::setprecision(17) << found.score;
}

inline void PrintTo(Backend backend, std::ostream* out) {
  *out << (backend == Backend::cuda ? "Cuda" : to_string(backend));
}

namespace test {

// For tests that expect particular boxes.
[[nodiscard]] inline Cascade stock_faces() { return Cascade::builtin("frontalface_alt2"); }

[[nodiscard]] inline ImageView view_of(const GreyImage& image) {
  return {image.pixels.data(), image.width, image.height};
}

// Equality that names the first difference, as the lists can be very long.
[[nodiscard]] inline testing::AssertionResult same(const std::vector<Detection>& actual,
                                                   const std::vector<Detection>& expected) {
  if (actual == expected) return testing::AssertionSuccess();
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  return testing::AssertionFailure() << actual.size() << " detections for " << expected.size() << "; number "
                                     << got - actual.begin() << " is "
                                     << (got == actual.end() ? "missing" : testing::PrintToString(*got))
                                     << " and should be "
                                     << (wanted == expected.end() ? "absent"
                                                                  : testing::PrintToString(*wanted));
}

// The message of the `Exception` that a call throws.
template <class Exception, class Call>
[[nodiscard]] std::string message_of(Call call) {
  try {
    static_cast<void>(call());
  } catch (const Exception& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace test
}  // namespace haar
