#pragma once

#include <haardetect/geometry.hpp>
#include <memory>
#include <optional>

#include "apps/haarcam/input.hpp"

namespace haar::apps {

/// Opens a Video4Linux camera near that size: for raw frames, unless Motion JPEG comes at a higher rate.
std::unique_ptr<Input> open_camera(const Source& source, std::optional<Size> size);

}  // namespace haar::apps
