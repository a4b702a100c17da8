// What haarcam prints and writes about the faces that it followed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <haardetect/tracker.hpp>
#include <span>
#include <string>
#include <string_view>

#include "apps/haarcam/command.hpp"

namespace haar::apps {

/// A frame's lines in the command's format. They name the source if there are several.
std::string frame_lines(const CameraCommand& command, const Source& source, std::int64_t frame,
                        double seconds, const TrackedFrame& found);

inline constexpr std::string_view kSummaryHeader =
    "source,id,first_frame,first_time,last_frame,last_time,sightings,best_frame,best_time,"
    "best_x,best_y,best_width,best_height,best_neighbors\n";

std::string summary_lines(const Source& source, std::span<const Track> tracks);

/// Its header is the mark of a summary, as CSV has no other place for one.
bool is_our_summary(const std::filesystem::path& path);

}  // namespace haar::apps
