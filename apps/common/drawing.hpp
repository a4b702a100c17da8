#pragma once

#include <array>
#include <cstdint>
#include <haardetect/detector.hpp>

#include "apps/common/picture.hpp"

namespace haar::apps {

using Rgb = std::array<std::uint8_t, 3>;

/// One of a few bright colours, by turns.
Rgb palette_colour(int index);

/// How thick a line looks right on this picture, in pixels.
int line_width(const Picture& picture);

/// Outlines a detection on a colour picture, smoothly, with a dark rim that shows on any background.
void draw_detection(const Picture& picture, const Detection& detection, Rgb colour = palette_colour(0));

}  // namespace haar::apps
