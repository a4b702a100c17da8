#include "apps/labels/rivals.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "apps/common/console.hpp"
#include "apps/common/text.hpp"
#include "apps/labels/entry.hpp"
#include "apps/labels/pixels.hpp"

namespace haar::apps {
namespace {

using Boxes = std::vector<AnnotatedBox>;

// Converters round, and count pixels from 0 or from 1.
constexpr double kSlackPixels = 1.01;

bool is_copy(const Annotation& a, const Annotation& b) {
  return a.in_shares == b.in_shares && a.frame == b.frame &&
         std::ranges::equal(a.boxes, b.boxes, [](const AnnotatedBox& one, const AnnotatedBox& other) {
           return one.region == other.region && one.class_name == other.class_name &&
                  one.ignored == other.ignored;
         });
}

// A stated size spares decoding the photo.
Size size_for(const Annotation& a, const Annotation& b) {
  for (const Size frame : {a.frame, b.frame}) {
    if (frame.width > 0 && frame.height > 0) return frame;
  }
  return size_of(open_photo({a}));
}

Boxes in_pixels(Annotation photo, Size size, bool with_ignored) {
  Boxes boxes;
  for (AnnotatedBox& box : std::exchange(photo.boxes, {})) {
    photo.boxes = {box};
    const Labels labels = labels_of(photo, size);
    const std::vector<Region>& regions = box.ignored && with_ignored ? labels.ignored : labels.objects;
    if (regions.empty()) continue;
    box.region = regions.front();
    boxes.push_back(std::move(box));
  }
  return boxes;
}

// A name cannot be compared with a bare number, or with no class at all.
bool may_be_one_class(const AnnotatedBox& a, const AnnotatedBox& b) {
  return a.class_name == b.class_name || a.class_name.empty() || b.class_name.empty() ||
         (a.class_name == a.class_number) != (b.class_name == b.class_number);
}

bool coincide(const Region& a, const Region& b) {
  return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.x + a.width - b.x - b.width),
                   std::abs(a.y + a.height - b.y - b.height)}) <= kSlackPixels;
}

bool all_are_among(const Boxes& boxes, const Boxes& others) {
  return std::ranges::all_of(boxes, [&](const AnnotatedBox& box) {
    return std::ranges::any_of(others, [&](const AnnotatedBox& other) {
      return box.ignored == other.ignored && may_be_one_class(box, other) &&
             coincide(box.region, other.region);
    });
  });
}

bool agree(const Annotation& a, const Annotation& b) {
  if (is_copy(a, b)) return true;
  // Not every format can state an ignored region.
  const bool both_ignore = std::ranges::any_of(a.boxes, &AnnotatedBox::ignored) &&
                           std::ranges::any_of(b.boxes, &AnnotatedBox::ignored);
  const Size size = size_for(a, b);
  const Boxes first = in_pixels(a, size, both_ignore);
  const Boxes second = in_pixels(b, size, both_ignore);
  return all_are_among(first, second) && all_are_among(second, first);
}

}  // namespace

void settle_rivals(Annotation& kept, Annotation rival) {
  if (!agree(kept, rival)) {
    const char* advice = "give only one, by naming its file or with --label-format";
    if (extension_of(kept.label_file) == extension_of(rival.label_file) && kept.in_shares == rival.in_shares)
      advice = kept.in_shares ? "move one of them away" : "give only one, by naming its file";
    const auto plain = [](const std::filesystem::path& path) { return path.lexically_normal().string(); };
    throw Failure("{} is labelled twice, and {} and {} disagree; {}", plain(kept.image),
                  plain(kept.label_file), plain(rival.label_file), advice);
  }
  if (rival.boxes.size() > kept.boxes.size()) kept = std::move(rival);
}

}  // namespace haar::apps
