#include "apps/haarcam/reports.hpp"

#include <sys/xattr.h>

#include <cerrno>
#include <format>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>

#include "apps/common/records.hpp"
#include "apps/common/text.hpp"
#include "apps/common/whole_file.hpp"

namespace haar::apps {
namespace {

constexpr std::string_view kSummaryHeader =
    "source,id,first_frame,first_time,last_frame,last_time,sightings,best_frame,best_time,"
    "best_x,best_y,best_width,best_height,best_neighbors\n";
// CSV has no place for a checksum. On a file system without attributes, the header is the only mark.
constexpr const char* kDigestAttribute = "user.haardetect.sha256";

// The MOT Challenge counts frames and pixels from 1, and has -1 for a place in the world that is not known.
std::string mot_lines(std::int64_t frame, std::span<const Face> faces, const std::string& last_field) {
  std::string lines;
  for (const Face& face : faces) {
    if (!face.seen) continue;
    lines += std::format("{},{},{},{},{},{},{},-1,-1,-1{}\n", frame + 1, face.id, face.box.x + 1,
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
    line.insert(1, std::format(R"("source":{},)", nlohmann::json(as_utf8(source.name)).dump()));
  return line;
}

std::string summary_lines(const Source& source, std::span<const Track> tracks) {
  const auto when = [](const Sighting& one) { return std::format("{},{:.3f}", one.frame, one.seconds); };
  std::string lines;
  for (const Track& track : tracks) {
    const auto& [box, neighbors, score] = track.best.detection;
    lines += std::format("{},{},{},{},{},{},{},{},{},{},{}\n", csv_path(source.name), track.id,
                         when(track.first), when(track.last), track.sightings, when(track.best), box.x, box.y,
                         box.width, box.height, neighbors);
  }
  return lines;
}

void write_summary(const std::filesystem::path& path, std::span<const std::string> lines) {
  const std::string text = std::format("{}{}", kSummaryHeader, joined(lines, ""));
  const std::string digest = digest_of(text);
  DraftFile draft(path);
  draft.write(text);
  setxattr(draft.path().c_str(), kDigestAttribute, digest.data(), digest.size(), 0);
  draft.keep();
}

bool is_our_summary(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(kSummaryHeader.size(), '\0');
  file.read(text.data(), std::ssize(text));
  if (text != kSummaryHeader) return false;
  const std::string digest = digest_of(text.append(std::istreambuf_iterator(file), {}));
  std::string stored(digest.size(), '\0');
  return getxattr(path.c_str(), kDigestAttribute, stored.data(), stored.size()) < 0 ? errno == ENOTSUP
                                                                                    : stored == digest;
}

}  // namespace haar::apps
