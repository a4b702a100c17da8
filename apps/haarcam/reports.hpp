// What haarcam prints and writes about the faces that it followed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <haardetect/tracker.hpp>
#include <span>
#include <string>

#include "apps/haarcam/command.hpp"

namespace haar::apps {

/// A frame's lines in the command's format. They name the source if there are several.
std::string frame_lines(const CameraCommand& command, const Source& source, std::int64_t frame,
                        double seconds, const TrackedFrame& found);

std::string summary_lines(const Source& source, std::span<const Track> tracks);

/// Takes the lines of each source.
void write_summary(const std::filesystem::path& path, std::span<const std::string> lines);

/// Whether the file is a summary that we wrote and that has not changed since.
bool is_our_summary(const std::filesystem::path& path);

}  // namespace haar::apps
