#include "apps/common/records.hpp"

#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "apps/common/text.hpp"

namespace haar::apps {
namespace {

using Json = nlohmann::ordered_json;

// `cascades` names those that found them: the search's own, or for parts those of --within.
Json json_of(std::span<const Finding> detections, std::span<const std::string> cascades,
             const SearchOptions& search) {
  Json list = Json::array();
  for (const Finding& one : detections) {
    list.push_back({{"x", one.box.x},
                    {"y", one.box.y},
                    {"width", one.box.width},
                    {"height", one.box.height},
                    {"neighbors", one.neighbors},
                    {"score", one.score}});
    if (!search.has_origins()) continue;
    list.back().update(
        {{"angle", one.angle}, {"mirrored", one.mirrored}, {"cascade", as_utf8(cascades[one.cascade])}});
  }
  return list;
}

Json json_of(std::span<const Finding> detections, const SearchOptions& search) {
  Json list = json_of(detections, search.cascades, search);
  for (std::size_t i = 0; i < detections.size() && !search.within.empty(); ++i) {
    list[i]["parts"] = json_of(detections[i].parts, search.within, search);
  }
  return list;
}

std::string json_line(const PhotoRecord& photo, const SearchOptions& search) {
  Json object = {{"file", as_utf8(photo.file)}};
  if (photo.size != Size()) {
    object["width"] = photo.size.width;
    object["height"] = photo.size.height;
    object["detections"] = json_of(photo.detections, search);
  }
  for (std::size_t i = 0; i < photo.crops.size(); ++i)
    object["detections"][i]["crop"] = as_utf8(photo.crops[i]);
  if (!photo.marked.empty()) object["output"] = as_utf8(photo.marked);
  if (!photo.error.empty()) object["error"] = as_utf8(photo.error);
  return object.dump() + '\n';
}

// `face` counts a photo's faces from 1, and a part has its face's number.
std::string csv_line(const std::string& file, const Finding& one, int face, bool is_part,
                     const SearchOptions& search) {
  const Box& box = one.box;
  std::string line = std::format("{},{},{},{},{},{},{}", csv_path(file), box.x, box.y, box.width, box.height,
                                 one.neighbors, one.score);
  if (search.has_origins()) {
    const std::string& cascade = (is_part ? search.within : search.cascades)[one.cascade];
    line += std::format(",{},{},{},{},{}", one.angle, one.mirrored, csv_path(cascade), face, is_part);
  }
  return line + '\n';
}

std::string text_line(const std::string& file, const Finding& one, const PhotoStyle& style,
                      const SearchOptions& search) {
  const Box& box = one.box;
  std::string line = style.center ? std::format("{} {}", box.x + box.width / 2, box.y + box.height / 2)
                                  : std::format("{} {} {} {}", box.x, box.y, box.width, box.height);
  if (!search.angles.empty()) line += std::format(" {}", one.angle);
  if (style.with_path) line += ' ' + one_line(file);
  return line + '\n';
}

}  // namespace

std::string header_line(Format format, const SearchOptions& search) {
  if (format != Format::csv) return "";
  return std::format("file,x,y,width,height,neighbors,score{}\n",
                     search.has_origins() ? ",angle,mirrored,cascade,face,is_part" : "");
}

std::string photo_lines(const PhotoRecord& photo, const PhotoStyle& style, const SearchOptions& search) {
  if (style.format == Format::json) return json_line(photo, search);
  std::string lines;
  int face = 0;
  const auto add_line = [&](const Finding& one, bool is_part) {
    lines += style.format == Format::csv ? csv_line(photo.file, one, face, is_part, search)
                                         : (is_part ? "  " : "") + text_line(photo.file, one, style, search);
  };
  for (const Finding& one : photo.detections) {
    ++face;
    add_line(one, false);
    for (const Finding& part : one.parts) add_line(part, true);
  }
  return lines;
}

std::string frame_line(std::int64_t frame, double seconds, std::span<const Finding> detections,
                       std::span<const std::optional<int>> ids, const SearchOptions& search) {
  Json list = json_of(detections, search);
  for (std::size_t i = 0; i < ids.size(); ++i) list[i]["id"] = ids[i] ? Json(*ids[i]) : Json();
  const Json object = {{"frame", frame}, {"time", std::round(seconds * 1000) / 1000}, {"detections", list}};
  return object.dump() + '\n';
}

}  // namespace haar::apps
