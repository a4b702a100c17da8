#include "apps/common/records.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "apps/common/text.hpp"

namespace haar::apps {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(std::span<const Detection> detections) {
  Json list = Json::array();
  for (const Detection& one : detections) {
    list.push_back({{"x", one.box.x},
                    {"y", one.box.y},
                    {"width", one.box.width},
                    {"height", one.box.height},
                    {"neighbors", one.neighbors},
                    {"score", one.score}});
  }
  return list;
}

std::string json_line(const PhotoRecord& photo) {
  Json object = {{"file", as_utf8(photo.file)}};
  if (photo.error.empty()) {
    object["width"] = photo.size.width;
    object["height"] = photo.size.height;
    object["detections"] = json_of(photo.detections);
  } else {
    object["error"] = as_utf8(photo.error);
  }
  return object.dump() + '\n';
}

std::string csv_line(const std::string& file, const Detection& one) {
  const Box& box = one.box;
  return fmt::format("{},{},{},{},{},{},{}\n", csv_path(file), box.x, box.y, box.width, box.height,
                     one.neighbors, one.score);
}

std::string text_line(const std::string& file, const Detection& one, const PhotoStyle& style) {
  const Box& box = one.box;
  std::string line = style.center ? fmt::format("{} {}", box.x + box.width / 2, box.y + box.height / 2)
                                  : fmt::format("{} {} {} {}", box.x, box.y, box.width, box.height);
  if (style.with_path) line += ' ' + one_line(file);
  return line + '\n';
}

}  // namespace

std::string header_line(Format format) {
  return format == Format::csv ? "file,x,y,width,height,neighbors,score\n" : "";
}

std::string photo_lines(const PhotoRecord& photo, const PhotoStyle& style) {
  if (style.format == Format::json) return json_line(photo);
  std::string lines;
  for (const Detection& one : photo.detections) {
    lines += style.format == Format::csv ? csv_line(photo.file, one) : text_line(photo.file, one, style);
  }
  return lines;
}

std::string frame_line(std::int64_t frame, double seconds, std::span<const Detection> detections,
                       std::span<const std::optional<int>> ids) {
  Json list = json_of(detections);
  for (std::size_t i = 0; i < ids.size(); ++i) list[i]["id"] = ids[i] ? Json(*ids[i]) : Json();
  const Json object = {{"frame", frame}, {"time", std::round(seconds * 1000) / 1000}, {"detections", list}};
  return object.dump() + '\n';
}

}  // namespace haar::apps
