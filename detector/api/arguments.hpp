// Checks what callers pass. Every function throws an ArgumentError that names the argument.
#pragma once

#include <haardetect/detector.hpp>
#include <vector>

#include "kernels/views.hpp"

namespace haar {

[[nodiscard]] kernels::Pixels checked_pixels(const ImageView& image);
[[nodiscard]] std::vector<ImageView> checked_slices(const ImageStack& stack);
void check_options(const Options& options);

// Fills in what the caller left to the environment. `threads` stays 0 for every core.
[[nodiscard]] Settings checked_settings(Settings settings);

// For kernels that report a float sample outside its range.
[[noreturn]] void throw_invalid_samples();

}  // namespace haar
