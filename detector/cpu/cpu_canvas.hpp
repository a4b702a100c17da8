#pragma once

#include <memory>

#include "detector/canvas.hpp"

namespace haar {

[[nodiscard]] std::unique_ptr<Canvas> make_cpu_canvas();

}  // namespace haar
