#pragma once

#include <memory>

#include "detector/backends/canvas.hpp"

namespace haar {

[[nodiscard]] std::unique_ptr<Canvas> make_cpu_canvas();

}  // namespace haar
