#include "apps/haarscore/report.hpp"

#include <format>

#include <nlohmann/json.hpp>

#include "apps/common/text.hpp"

namespace haar::apps {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Tally& tally, const Curve& curve) {
  return {{"min_neighbors", tally.min_neighbors},
          {"found", tally.found},
          {"recall", curve.objects > 0 ? Json(curve.recall(tally)) : Json()},
          {"false_boxes", tally.false_boxes}};
}

Json json_of(const std::vector<Mistake>& mistakes, std::span<const Entry> entries) {
  Json list = Json::array();
  for (const auto& [entry, region, neighbors] : mistakes) {
    list.push_back({{"file", as_utf8(entries[entry].annotation.image)},
                    {"box", {region.x, region.y, region.width, region.height}}});
    if (neighbors > 0) list.back()["neighbors"] = neighbors;
  }
  return list;
}

std::string json_line(const Score& score, std::span<const Entry> entries) {
  Json line = {{"photos", score.photos}, {"objects", score.curve.objects}};
  line.update(json_of(score.tally, score.curve));
  line["average_precision"] = score.weighs_errors() ? Json(score.curve.average_precision()) : Json();
  line["best"] = score.weighs_errors() ? json_of(score.best(), score.curve) : Json();
  for (const Tally& tally : score.curve.tallies) line["curve"].push_back(json_of(tally, score.curve));
  line["missed"] = json_of(score.misses, entries);
  line["false"] = json_of(score.false_boxes, entries);
  return line.dump() + '\n';
}

std::string csv_lines(const Curve& curve) {
  std::string lines = "min_neighbors,objects,found,false_boxes\n";
  for (const Tally& tally : curve.tallies) {
    lines += std::format("{},{},{},{}\n", tally.min_neighbors, curve.objects, tally.found, tally.false_boxes);
  }
  return lines;
}

}  // namespace

std::string report_of(const Score& score, std::span<const Entry> entries, Format format) {
  if (format == Format::json) return json_line(score, entries);
  return format == Format::csv ? csv_lines(score.curve) : summary_of(score);
}

}  // namespace haar::apps
