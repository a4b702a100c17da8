#include "detector/bindings/c/convert.hpp"

#include <array>
#include <cstring>
#include <format>
#include <haardetect/error.hpp>
#include <span>
#include <string>
#include <utility>

namespace haar::c {
namespace {

// The sizes in the first release. A struct grows by fields at its end, and must never end in padding,
// or an older caller's padding would be read as a newer field.
constexpr std::size_t kFirstSettingsSize = 16;
constexpr std::size_t kFirstOptionsSize = 32;
constexpr std::size_t kFirstPlanSize = 24 + 3 * sizeof(void*);
constexpr std::size_t kFirstTrackerOptionsSize = 12;

// Each in the order of its C enumeration.
constexpr std::array<std::optional<Backend>, 4> kBackends = {std::nullopt, Backend::automatic, Backend::cpu,
                                                             Backend::cuda};
constexpr std::array kChannels = {Channels::grey, Channels::grey_alpha, Channels::bgr,
                                  Channels::bgra, Channels::rgb,        Channels::rgba};
constexpr std::array kSamples = {Sample::u8, Sample::u16, Sample::f32, Sample::f64};
constexpr std::array kMemories = {Memory::host, Memory::device};

template <class Value, std::size_t Count>
Value look_up(const std::array<Value, Count>& values, std::int32_t number, const char* name) {
  if (number < 0 || std::cmp_greater_equal(number, Count)) {
    throw ArgumentError(std::format("{} is {}, which is no known value", name, number));
  }
  return values[number];
}

// The fields that the caller's header knows, over the defaults of those added since.
template <class Struct>
Struct completed(const Struct* given, Struct defaults, std::size_t first_size, const char* name) {
  if (given == nullptr) return defaults;
  if (given->struct_size < first_size || given->struct_size > sizeof(Struct)) {
    throw ArgumentError(std::format(
        "{} struct_size is {}; start from the struct's _INIT macro, with a header no newer than the library",
        name, given->struct_size));
  }
  std::memcpy(&defaults, given, given->struct_size);
  return defaults;
}

template <class Element>
std::span<const Element> checked_array(const Element* first, std::int32_t count, const char* name) {
  if (count < 0) throw ArgumentError(std::string("the count of ") + name + " may not be negative");
  if (count > 0 && first == nullptr) throw ArgumentError(std::string(name) + " is null");
  return {first, static_cast<std::size_t>(count)};
}

std::vector<Cascade> cascades_from(const haar_cascade* const* handles, std::int32_t count, const char* name) {
  std::vector<Cascade> cascades;
  for (const haar_cascade* handle : checked_array(handles, count, name)) {
    cascades.push_back(handle == nullptr ? Cascade() : handle->cascade);
  }
  return cascades;
}

}  // namespace

Settings settings_from(const haar_settings* given) {
  const auto settings = completed<haar_settings>(given, HAAR_SETTINGS_INIT, kFirstSettingsSize, "settings");
  return {.backend = look_up(kBackends, settings.backend, "backend"),
          .threads = settings.threads,
          .device = settings.device};
}

Options options_from(const haar_options* given) {
  const auto options = completed<haar_options>(given, HAAR_OPTIONS_INIT, kFirstOptionsSize, "options");
  return {.scale_factor = options.scale_factor,
          .min_neighbors = options.min_neighbors,
          .min_size = {options.min_width, options.min_height},
          .max_size = {options.max_width, options.max_height}};
}

SearchPlan plan_from(const haar_search_plan* given) {
  const auto plan = completed<haar_search_plan>(given, HAAR_SEARCH_PLAN_INIT, kFirstPlanSize, "plan");
  const std::span angles = checked_array(plan.angles, plan.angle_count, "angles");
  return {.cascades = cascades_from(plan.cascades, plan.cascade_count, "cascades"),
          .angles = {angles.begin(), angles.end()},
          .mirror = plan.mirror != 0,
          .thorough = plan.thorough != 0,
          .within = cascades_from(plan.within, plan.within_count, "within")};
}

TrackerOptions tracking_from(const haar_tracker_options* given) {
  const auto tracking =
      completed<haar_tracker_options>(given, HAAR_TRACKER_OPTIONS_INIT, kFirstTrackerOptionsSize, "tracking");
  return {.every = tracking.every, .biggest = tracking.biggest != 0};
}

ImageView view_from(const haar_image& image) {
  return {.data = image.data,
          .width = image.width,
          .height = image.height,
          .channels = look_up(kChannels, image.channels, "image channels"),
          .row_stride = stride_from(image.row_stride),
          .sample = look_up(kSamples, image.sample, "image sample"),
          .pixel_stride = stride_from(image.pixel_stride),
          .channel_stride = stride_from(image.channel_stride),
          .memory = look_up(kMemories, image.memory, "image memory"),
          .stream = image.stream};
}

std::optional<std::ptrdiff_t> stride_from(std::int64_t stride) {
  return stride == 0 ? std::nullopt : std::optional<std::ptrdiff_t>(stride);
}

haar_detection to_c(const Finding& finding) {
  return {.x = finding.box.x,
          .y = finding.box.y,
          .width = finding.box.width,
          .height = finding.box.height,
          .score = finding.score,
          .neighbors = finding.neighbors,
          .cascade = finding.cascade,
          .angle = finding.angle,
          .mirrored = finding.mirrored ? 1 : 0,
          .id = 0,
          .seen = 0,
          .best = 0};
}

haar_detection to_c(const Face& face) {
  haar_detection detection = to_c(static_cast<const Finding&>(face));
  detection.id = face.id;
  detection.seen = face.seen ? 1 : 0;
  detection.best = face.best ? 1 : 0;
  return detection;
}

haar_track to_c(const Track& track) {
  return {.first_frame = track.first.frame,
          .last_frame = track.last.frame,
          .best_frame = track.best.frame,
          .first_seconds = track.first.seconds,
          .last_seconds = track.last.seconds,
          .best_seconds = track.best.seconds,
          .sightings = track.sightings};
}

}  // namespace haar::c
