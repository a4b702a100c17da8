#pragma once

#include <array>
#include <cstdint>
#include <haardetect/search.hpp>

#include "apps/common/picture.hpp"

namespace haar::apps {

using Rgb = std::array<std::uint8_t, 3>;

/// One of a few bright colours, by turns.
Rgb palette_colour(int index);

/// How thick a line looks right on this picture, in pixels.
int line_width(const Picture& picture);

/// The upright box around a detection's outline.
Box bounds_of(const Finding& detection);

/// Outlines a detection and its parts on a colour picture, with a dark rim that shows on any background.
void draw_detection(const Picture& picture, const Finding& detection, Rgb colour = palette_colour(0));

}  // namespace haar::apps
