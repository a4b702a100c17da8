#pragma once

#include "apps/images/codecs.hpp"

namespace haar::apps {

/// `Codecs::can_read` and `Codecs::open`.
bool has_loader(const FormatFacts& format);
OpenImage open_image(const FormatFacts& format, std::string_view file);

}  // namespace haar::apps
