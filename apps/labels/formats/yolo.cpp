#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "apps/common/console.hpp"
#include "apps/labels/formats/formats.hpp"

namespace haar::apps {
namespace {

// Shares pass 1 only by a little.
constexpr double kLargestShare = 2;

std::vector<std::string> strings_in(const YAML::Node& node) {
  if (!node || node.IsNull()) return {};
  return node.IsSequence() ? node.as<std::vector<std::string>>() : std::vector{node.as<std::string>()};
}

std::map<int, std::string> names_in(const YAML::Node& node) {
  if (node && node.IsMap()) return node.as<std::map<int, std::string>>();
  std::map<int, std::string> names;
  for (const std::string& name : strings_in(node)) names.emplace(std::ssize(names), name);
  return names;
}

// Windows programs follow the user's decimal comma. A share has no thousands to confuse it with.
std::string with_decimal_point(std::string_view word) {
  std::string number(word);
  if (std::ranges::count(word, ',') == 1 && !word.ends_with(',')) std::ranges::replace(number, ',', '.');
  return number;
}

Region around_points(std::span<const double> numbers) {
  double left = numbers[0];
  double top = numbers[1];
  double right = left;
  double bottom = top;
  for (; !numbers.empty(); numbers = numbers.subspan(2)) {
    left = std::min(left, numbers[0]);
    right = std::max(right, numbers[0]);
    top = std::min(top, numbers[1]);
    bottom = std::max(bottom, numbers[1]);
  }
  return {left, top, right - left, bottom - top};
}

// A centre and a size, which a confidence or key points may follow; or the points of an outline.
Region region_of(const std::string& place, std::span<const double> numbers, const YoloSchema& schema) {
  const bool is_outline = numbers.size() > 4 && numbers.size() % 2 == 0 && !schema.has_keypoints;
  if (!is_outline && numbers.size() != 4 && numbers.size() != 5 &&
      (numbers.size() < 4 || !schema.has_keypoints)) {
    throw Failure(
        "{}: there are {} numbers after the class, but a box needs its centre's x and y, its width "
        "and its height",
        place, numbers.size());
  }
  if (const double largest = std::ranges::max(is_outline ? numbers : numbers.first(4));
      largest > kLargestShare) {
    throw Failure("{}: {:g} is not a share of the image's side, from 0 to 1, as YOLO's numbers are", place,
                  largest);
  }
  if (is_outline) return around_points(numbers);
  return {numbers[0] - numbers[2] / 2, numbers[1] - numbers[3] / 2, numbers[2], numbers[3]};
}

}  // namespace

std::optional<YoloYaml> parse_yolo_yaml(const TextFile& file) try {
  const YAML::Node root = YAML::Load(file.text());
  if (!root.IsMap() || (!root["names"] && !root["train"])) return std::nullopt;
  const std::vector<std::string> path = strings_in(root["path"]);
  return YoloYaml{{names_in(root["names"]), root["kpt_shape"].IsDefined()},
                  path.empty() ? "" : path.front(),
                  strings_in(root["train"]),
                  strings_in(root["val"]),
                  strings_in(root["test"])};
} catch (const YAML::Exception& error) {
  throw Failure("{}:{}: this YAML cannot be read: {}", file.name(), error.mark.line + 1, error.msg);
}

YoloSchema parse_yolo_names(const TextFile& file) {
  YoloSchema schema;
  for (const Line& line : file.lines()) schema.names.emplace(std::ssize(schema.names), line.text);
  return schema;
}

bool is_like_yolo_box(const Line& line) {
  const std::vector<std::string_view> words = words_of(line.text);
  return words.size() >= 5 && std::ranges::all_of(words, [](auto word) {
           return as_number(with_decimal_point(word)).has_value();
         });
}

std::vector<AnnotatedBox> parse_yolo_labels(const TextFile& file, const YoloSchema& schema) {
  std::vector<AnnotatedBox> boxes;
  for (const Line& line : file.lines()) {
    const std::string place = file.place(line);
    std::vector<double> numbers;
    for (const std::string_view word : words_of(line.text))
      numbers.push_back(number_at(place, with_decimal_point(word)));
    if (numbers.front() < 0 || numbers.front() != std::floor(numbers.front())) {
      throw Failure("{}: the line must start with the number of a class, not {:g}", place, numbers.front());
    }
    const auto number = static_cast<int>(numbers.front());
    const auto name = schema.names.find(number);
    boxes.push_back({region_of(place, std::span(numbers).subspan(1), schema), place,
                     name == schema.names.end() ? std::to_string(number) : name->second,
                     std::to_string(number)});
  }
  return boxes;
}

}  // namespace haar::apps
