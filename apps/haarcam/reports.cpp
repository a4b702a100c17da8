#include "apps/haarcam/reports.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "apps/common/records.hpp"
#include "apps/common/text.hpp"

namespace haar::apps {
namespace {

// The MOT Challenge counts frames and pixels from 1, and has -1 for a place in the world that is not known.
std::string mot_lines(std::int64_t frame, std::span<const Face> faces, const std::string& last_field) {
  std::string lines;
  for (const Face& face : faces) {
    if (!face.seen) continue;
    lines += fmt::format("{},{},{},{},{},{},{},-1,-1,-1{}\n", frame + 1, face.id, face.box.x + 1,
                         face.box.y + 1, face.box.width, face.box.height, face.neighbors, last_field);
  }
  return lines;
}

}  // namespace

std::string frame_lines(const CameraCommand& command, const Source& source, std::int64_t frame,
                        double seconds, const TrackedFrame& found) {
  const bool names_source = command.sources.size() > 1;
  if (command.format == FrameFormat::none) return "";
  if (command.format == FrameFormat::mot) {
    return mot_lines(frame, found.faces, names_source ? ',' + csv_path(source.name) : "");
  }
  std::string line = frame_line(frame, seconds, found.detections, found.ids, command.search);
  if (names_source)
    line.insert(1, fmt::format(R"("source":{},)", nlohmann::json(as_utf8(source.name)).dump()));
  return line;
}

std::string summary_lines(const Source& source, std::span<const Track> tracks) {
  const auto when = [](const Sighting& one) { return fmt::format("{},{:.3f}", one.frame, one.seconds); };
  std::string lines;
  for (const Track& track : tracks) {
    const auto& [box, neighbors, score] = track.best.detection;
    lines += fmt::format("{},{},{},{},{},{},{},{},{},{},{}\n", csv_path(source.name), track.id,
                         when(track.first), when(track.last), track.sightings, when(track.best), box.x, box.y,
                         box.width, box.height, neighbors);
  }
  return lines;
}

bool is_our_summary(const std::filesystem::path& path) {
  std::string start(kSummaryHeader.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kSummaryHeader;
}

}  // namespace haar::apps
