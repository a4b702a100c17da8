#pragma once

#include <array>
#include <cstdint>
#include <haardetect/search.hpp>

#include "apps/common/picture.hpp"
#include "apps/common/turned_box.hpp"

namespace haar::apps {

using Rgb = std::array<std::uint8_t, 3>;

/// One of a few bright colours, by turns.
Rgb palette_colour(int index);

/// How thick a line looks right on this picture, in pixels.
int line_width(const Picture& picture);

/// Outlines a detection on a colour picture, with a dark rim that shows on any background.
void draw_outline(const Picture& picture, const Finding& detection, Rgb colour);
/// Outlines its parts too.
void draw_detection(const Picture& picture, const Finding& detection, Rgb colour);

/// Puts a tag above a detection on an RGB picture. `letters` is grey, and white where there is ink.
void draw_tag(const Picture& picture, const Finding& detection, const Picture& letters, Rgb colour);

}  // namespace haar::apps
