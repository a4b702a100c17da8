// Between the C interface's structs and the library's. Invalid values throw ArgumentError.
#pragma once

#include <haardetect/haardetect.h>

#include <cstddef>
#include <cstdint>
#include <haardetect/tracker.hpp>
#include <optional>

struct haar_cascade {
  haar::Cascade cascade;
};

namespace haar::c {

// Null gives the defaults.
[[nodiscard]] Settings settings_from(const haar_settings* given);
[[nodiscard]] Options options_from(const haar_options* given);
[[nodiscard]] SearchPlan plan_from(const haar_search_plan* given);
[[nodiscard]] TrackerOptions tracking_from(const haar_tracker_options* given);

[[nodiscard]] ImageView view_from(const haar_image& image);
[[nodiscard]] std::optional<std::ptrdiff_t> stride_from(std::int64_t stride);

[[nodiscard]] haar_detection to_c(const Finding& finding);
[[nodiscard]] haar_detection to_c(const Face& face);
[[nodiscard]] haar_track to_c(const Track& track);

}  // namespace haar::c
