#pragma once

#include <string>
#include <string_view>

#include "cascade/draft.hpp"

namespace haar::model {

// In OpenCV's current format, with `comment` on the second line. Every number reads back exactly.
[[nodiscard]] std::string write_xml(const Draft& draft, std::string_view comment);

}  // namespace haar::model
