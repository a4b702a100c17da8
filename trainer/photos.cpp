#include "trainer/photos.hpp"

#include <format>
#include <haardetect/error.hpp>
#include <iterator>
#include <string>
#include <utility>

#include "detector/api/arguments.hpp"
#include "detector/backends/cpu/cpu_device.hpp"
#include "trainer/geometry.hpp"

namespace haar::trainer {
namespace {

constexpr std::size_t kPhotosAtOnce = 64;
// A larger photo is reduced, which leaves out only its finest levels.
constexpr double kMostBackgroundPixels = 4e6;
constexpr int kLeastObjectsToHoldOut = 10;
constexpr int kMostObjectsHeldOut = 5000;

Picture grey_copy(const ImageView& image) {
  if (image.memory != Memory::host) throw ArgumentError("training takes images in host memory only");
  const Frame frame = checked_frame(image);
  if (std::min(image.width, image.height) < 2) throw ArgumentError("it has under two pixels a side");
  const Frame converted = grey_on_host(frame, Threads(1));
  Picture grey(image.width, image.height);
  for (int y = 0; y < grey.height; ++y)
    std::copy_n(converted.pixels.as_grey_plane().row(y), grey.width, grey.plane().row(y));
  return grey;
}

}  // namespace

Photos::Photos(const TrainingSet& set, const Recipe& recipe, const Crew& crew, Random random)
    : set_(&set),
      recipe_(&recipe),
      crew_(&crew),
      budget_(static_cast<std::size_t>(recipe.options.memory_mb) << 20),
      order_(random.shuffled_indices(set.photos.size())),
      is_held_out_(set.photos.size()) {
  if (!recipe.options.classic && recipe.objects >= kLeastObjectsToHoldOut) hold_out();
  // Growing by copies would need more than the budget, and pages that are never written cost nothing.
  constexpr auto kMostOfPhoto = static_cast<std::size_t>(kMostBackgroundPixels);
  pixels_.reserve(std::min(budget_, background_count() * kMostOfPhoto) + kMostOfPhoto);
  open_in_order(true);
  if (backgrounds_.empty()) {
    throw ArgumentError(
        "no background photo is as large as the window; add larger photos without the object");
  }
}

// Whole photos, since the objects of one photo resemble each other.
void Photos::hold_out() {
  const double share = recipe_->objects < 500 ? 0.2 : 0.1;
  const double wanted = std::min<double>(share * recipe_->objects, kMostObjectsHeldOut);
  const double empty_wanted = wanted / recipe_->objects / 2 *
                              static_cast<double>(std::ranges::count_if(
                                  set_->photos, [](const Labels& labels) { return labels.objects.empty(); }));
  auto backgrounds_left = std::ranges::count_if(set_->photos, &Labels::has_background);
  double objects = 0;
  double empty_photos = 0;
  for (const std::size_t photo : order_) {
    const Labels& labels = set_->photos[photo];
    const auto count = static_cast<double>(labels.objects.size());
    if (count == 0 ? empty_photos + 1 > empty_wanted : objects + count > wanted) continue;
    if (labels.has_background && backgrounds_left == 1) continue;
    backgrounds_left -= labels.has_background ? 1 : 0;
    is_held_out_[photo] = true;
    objects += count;
    empty_photos += count == 0 ? 1 : 0;
  }
}

std::vector<std::size_t> Photos::held_out() const {
  std::vector<std::size_t> photos;
  for (std::size_t photo = 0; photo < is_held_out_.size(); ++photo) {
    if (is_held_out_[photo]) photos.push_back(photo);
  }
  return photos;
}

std::size_t Photos::background_count() const {
  return std::ranges::count_if(order_, [&](std::size_t photo) { return is_background(photo); });
}

bool Photos::next_turn() {
  if (holds_all_) return false;
  backgrounds_.clear();
  pixels_.clear();
  open_in_order(false);
  return true;
}

bool Photos::is_background(std::size_t photo) const {
  return set_->photos[photo].has_background && !is_held_out_[photo];
}

void Photos::open_in_order(bool wants_examples) {
  const std::size_t start = next_;
  for (std::size_t first = 0; first < order_.size() && (wants_examples || !is_full());
       first += kPhotosAtOnce) {
    const auto place = [&](std::size_t i) { return (start + first + i) % order_.size(); };
    std::vector<Opened> opened(std::min(kPhotosAtOnce, order_.size() - first));
    crew_->for_each(static_cast<int>(opened.size()), [&](int i) {
      const std::size_t photo = order_[place(i)];
      opened[i] = open(photo, wants_examples, is_background(photo) && !is_full());
    });
    for (std::size_t i = 0; i < opened.size(); ++i) {
      const std::size_t photo = order_[place(i)];
      auto& [examples, background, reduction] = opened[i];
      std::ranges::move(examples, std::back_inserter(is_held_out_[photo] ? held_out_examples_ : examples_));
      if (is_full() && is_background(photo)) holds_all_ = false;
      if (is_full() || background.pixels.empty()) continue;
      backgrounds_.push_back(
          {pixels_.size(), {background.width, background.height}, &set_->photos[photo], reduction});
      pixels_.append_range(background.pixels);
      next_ = place(i + 1);
    }
  }
}

Photos::Opened Photos::open(std::size_t photo, bool wants_examples, bool wants_background) const {
  const auto objects = wants_examples ? std::span(set_->photos[photo].objects) : std::span<const Region>();
  if (objects.empty() && !wants_background) return {};
  const auto fault = [&](const std::string& cause) {
    return ArgumentError(std::format("photo {}: {}", photo, cause));
  };
  Picture grey;
  set_->open(photo, [&](const ImageView& image) {
    try {
      grey = grey_copy(image);
    } catch (const ArgumentError& error) {
      throw fault(error.what());
    }
  });
  if (grey.pixels.empty()) throw fault("opening it gave no pixels");

  Opened opened;
  const Region whole{0, 0, static_cast<double>(grey.width), static_cast<double>(grey.height)};
  for (const Region& box : objects) {
    if (shared_area(box, whole) < area_of(box) / 2) {
      throw fault("a box lies mostly outside it; a box is x, y, width and height in pixels");
    }
    opened.examples.emplace_back(std::as_const(grey).plane(), box, *recipe_);
  }
  opened.reduction = std::max(1.0, std::sqrt(area_of(whole) / kMostBackgroundPixels));
  const Size size{static_cast<int>(whole.width / opened.reduction),
                  static_cast<int>(whole.height / opened.reduction)};
  if (wants_background && size.width >= recipe_->window().width && size.height >= recipe_->window().height) {
    opened.background =
        opened.reduction == 1 ? std::move(grey) : Picture(std::as_const(grey).plane(), view_of(whole, size));
  }
  return opened;
}

}  // namespace haar::trainer
