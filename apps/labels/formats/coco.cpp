#include <cmath>
#include <format>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "apps/common/console.hpp"
#include "apps/labels/formats/formats.hpp"

namespace haar::apps {
namespace {

using Json = nlohmann::json;

// Exporters differ in whether numbers and ids are strings.
std::string text_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float() && std::fmod(value.get<double>(), 1) == 0) {
    return std::format("{:.0f}", value.get<double>());
  }
  return value.is_structured() || value.is_null() ? "" : value.dump();
}

// One object of a top-level list. The file is often a single line, so its place is its index.
struct Item {
  const Json* fields;
  std::string place;

  [[nodiscard]] std::string optional(const char* key) const {
    return fields->contains(key) ? text_of(fields->at(key)) : "";
  }
  [[nodiscard]] std::string required(const char* key) const {
    std::string text = optional(key);
    if (text.empty()) throw Failure(R"({}: "{}" is missing)", place, key);
    return text;
  }
  [[nodiscard]] bool is_set(const char* key) const { return optional(key) == "1" || optional(key) == "true"; }
  [[nodiscard]] int side(const char* key) const {
    return static_cast<int>(as_number(optional(key)).value_or(0));
  }
};

template <class Visit>
void for_each_item(const TextFile& file, const Json& root, const char* key, Visit visit) {
  if (!root.contains(key)) return;
  const Json& list = root.at(key);
  if (!list.is_array()) throw Failure(R"({}: "{}" is not a list)", file.name(), key);
  for (std::size_t i = 0; i < list.size(); ++i) {
    visit(Item{&list[i], std::format("{}: {}[{}]", file.name(), key, i)});
  }
}

Region region_of(const Item& item) {
  const auto box = item.fields->find("bbox");
  if (box == item.fields->end() || !box->is_array() || box->size() != 4) {
    throw Failure(R"({}: "bbox" must be a list of x, y, width and height)", item.place);
  }
  const auto number = [&](std::size_t i) { return number_at(item.place, text_of(box->at(i))); };
  return {number(0), number(1), number(2), number(3)};
}

Json parse_json(const TextFile& file) try {
  return Json::parse(file.text(), nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
} catch (const Json::exception& error) {
  // The library's message starts with its own code in brackets, and has the line and column.
  const std::string_view message = error.what();
  throw Failure("{}: this JSON is damaged:{:.300}", file.name(), message.substr(message.find(']') + 1));
}

}  // namespace

std::optional<std::vector<Annotation>> parse_coco(const TextFile& file) {
  const Json root = parse_json(file);
  if (!root.contains("images") || !root.contains("annotations")) return std::nullopt;

  std::unordered_map<std::string, std::string> class_names;
  for_each_item(file, root, "categories",
                [&](const Item& item) { class_names[item.required("id")] = item.required("name"); });

  std::vector<Annotation> photos;
  std::unordered_map<std::string, std::size_t> photo_of_id;
  for_each_item(file, root, "images", [&](const Item& item) {
    if (!photo_of_id.emplace(item.required("id"), photos.size()).second) {
      throw Failure("{}: an earlier image has the id {} too", item.place, item.required("id"));
    }
    photos.push_back({.image = item.required("file_name"),
                      .place = item.place,
                      .frame = {item.side("width"), item.side("height")}});
  });

  for_each_item(file, root, "annotations", [&](const Item& item) {
    const auto photo = photo_of_id.find(item.required("image_id"));
    if (photo == photo_of_id.end()) {
      throw Failure("{}: no image has the id {}", item.place, item.required("image_id"));
    }
    const std::string number = item.required("category_id");
    const std::string& name = class_names.try_emplace(number, number).first->second;
    photos[photo->second].boxes.push_back(
        {region_of(item), item.place, name, number, item.is_set("iscrowd") || item.is_set("ignore")});
  });
  return photos;
}

}  // namespace haar::apps
