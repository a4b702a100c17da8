// Every reader either refuses any bytes with a `Failure`, or gives boxes that lie within their image.
// tests/labels/seeds holds a file of each format to start from.
#include <cstdlib>

#include "apps/common/console.hpp"
#include "apps/labels/formats/formats.hpp"

namespace haar::apps {
namespace {

constexpr Size kImage = {640, 480};
constexpr double kRounding = 1e-6;

void require(bool condition) {
  if (!condition) std::abort();
}

void check(const Annotation& annotation) {
  const Labels labels = labels_of(annotation, kImage);
  for (const std::vector<Region>* regions : {&labels.objects, &labels.ignored}) {
    for (const auto& [x, y, width, height] : *regions) {
      require(x >= 0 && y >= 0 && width > 0 && height > 0);
      require(x + width <= kImage.width + kRounding && y + height <= kImage.height + kRounding);
    }
  }
}

void check(const std::vector<Annotation>& annotations) {
  for (const Annotation& annotation : annotations) check(annotation);
}

void check(const VecSamples& samples) {
  require(samples.size.width > 0 && samples.size.height > 0 && !samples.pixels.empty());
  require(samples.pixels.size() % (static_cast<std::size_t>(samples.size.width) * samples.size.height) == 0);
}

// Gives whether the bytes were taken.
bool attempt(const std::function<void()>& read) try {
  read();
  return true;
} catch (const Failure&) {
  return false;
}

void read_as_everything(std::string_view bytes) {
  attempt([&] { check(parse_vec("file", bytes, {})); });
  std::optional<TextFile> file;
  if (!attempt([&] { file.emplace("file", bytes); })) return;
  std::ignore = starts_like_labelled_list(*file);
  std::ignore = parse_yolo_names(*file);
  attempt([&] { std::ignore = parse_yolo_yaml(*file); });
  attempt([&] { check(parse_list(*file).photos); });
  attempt([&] { check(parse_voc(*file).value_or(Annotation())); });
  attempt([&] { check(parse_coco(*file).value_or(std::vector<Annotation>())); });
  for (const bool has_keypoints : {false, true}) {
    attempt([&] {
      check({.image = "image", .boxes = parse_yolo_labels(*file, {{}, has_keypoints}), .in_shares = true});
    });
  }
}

}  // namespace
}  // namespace haar::apps

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  haar::apps::read_as_everything({reinterpret_cast<const char*>(data), size});
  return 0;
}
