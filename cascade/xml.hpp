#pragma once

#include <string>

#include "cascade/draft.hpp"

namespace haar::model {

// The largest stock cascade has 8,468 nodes in 122,000 tags. A tag takes many times its size in memory.
inline constexpr int kMaxNodes = 200'000;
inline constexpr int kMaxXmlTags = 2'000'000;

// Reads either of OpenCV's XML formats. Throws LoadError.
[[nodiscard]] Draft parse_xml(std::string text);

}  // namespace haar::model
