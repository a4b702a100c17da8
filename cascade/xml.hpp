#pragma once

#include <string>

#include "cascade/draft.hpp"

namespace haar::model {

// Reads either of OpenCV's XML formats. Throws LoadError.
[[nodiscard]] Draft parse_xml(std::string text);

}  // namespace haar::model
