// Checks what callers pass. Every function throws an ArgumentError that names the argument.
#pragma once

#include <haardetect/types.hpp>
#include <string_view>
#include <vector>

#include "detector/backends/device.hpp"

namespace haar {

void check_size(std::string_view name, Size size);
[[nodiscard]] Frame checked_frame(const ImageView& image);
[[nodiscard]] std::vector<ImageView> checked_slices(const ImageStack& stack);
void check_options(const Options& options);

// Fills in what the caller left to the environment. `threads` stays 0 for every core.
[[nodiscard]] Settings checked_settings(Settings settings);

}  // namespace haar
