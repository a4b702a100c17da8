// The C interface's functions: they own the handles, and turn exceptions into statuses.
#include <haardetect/haardetect.h>

#include <algorithm>
#include <concepts>
#include <exception>
#include <format>
#include <haardetect/haardetect.hpp>
#include <new>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "detector/bindings/c/convert.hpp"

struct haar_detector {
  haar::Detector detector;
};

struct haar_pending {
  haar::PendingDetections detections;
};

struct haar_search {
  haar::Search search;
};

struct haar_tracker {
  haar::Tracker tracker;
};

struct haar_result {
  std::vector<std::vector<haar_detection>> images;
  std::vector<haar_result> parts;  // For each detection of a search.
};

namespace {

using haar::c::options_from;
using haar::c::view_from;

// Holding the exception keeps its text alive without a copy, which could itself run out of memory.
struct Failure {
  std::exception_ptr owner;
  const char* message = "";
};

Failure& last_failure() {
  thread_local Failure failure;
  return failure;
}

haar_status fail(haar_status status, const char* message) {
  last_failure() = {std::current_exception(), message};
  return status;
}

template <class Work>
haar_status guarded(const Work& work) try {
  work();
  return HAAR_OK;
} catch (const haar::ArgumentError& error) {
  return fail(HAAR_ERROR_ARGUMENT, error.what());
} catch (const haar::CascadeError& error) {
  return fail(HAAR_ERROR_CASCADE, error.what());
} catch (const haar::DeviceError& error) {
  return fail(HAAR_ERROR_DEVICE, error.what());
} catch (const std::bad_alloc&) {
  return fail(HAAR_ERROR_MEMORY, "out of memory");
} catch (const std::exception& error) {
  return fail(HAAR_ERROR_OTHER, error.what());
}

template <class Pointee>
Pointee* required(Pointee* pointer, const char* name) {
  if (pointer == nullptr) throw haar::ArgumentError(std::string(name) + " is null");
  return pointer;
}

// Hands the caller a new handle that holds what `make` returns.
template <class Handle, class Make>
haar_status create(Handle** output, const char* name, const Make& make) {
  return guarded([&] {
    *required(output, name) = nullptr;
    *output = new Handle{make()};
  });
}

haar_result result_of(std::span<const std::vector<haar::Detection>> images) {
  haar_result result;
  for (const std::vector<haar::Detection>& found : images) {
    std::ranges::transform(found, result.images.emplace_back(found.size()).begin(),
                           [](const haar::Detection& one) { return haar::c::to_c(haar::Finding{one}); });
  }
  return result;
}

haar_result result_of(const std::vector<haar::Detection>& found) { return result_of(std::span(&found, 1)); }

template <std::derived_from<haar::Finding> Found>
haar_result result_of(const std::vector<Found>& found) {
  haar_result result;
  std::ranges::transform(found, result.images.emplace_back(found.size()).begin(),
                         [](const Found& one) { return haar::c::to_c(one); });
  for (const haar::Finding& one : found) result.parts.push_back(result_of(one.parts));
  return result;
}

const haar::Detector& detector_in(const haar_detector* handle) {
  return required(handle, "detector")->detector;
}

}  // namespace

const char* haar_last_error() { return last_failure().message; }

const char* haar_version() {
  return haar::version().data();  // It views a literal, so it is terminated.
}

haar_status haar_cascade_load(const char* name_or_path, haar_cascade** cascade) {
  return create(cascade, "cascade",
                [&] { return haar::Cascade::load(required(name_or_path, "name_or_path")); });
}

haar_status haar_cascade_from_memory(const void* bytes, size_t size, haar_cascade** cascade) {
  return create(cascade, "cascade", [&] {
    return haar::Cascade::from_memory({static_cast<const char*>(required(bytes, "bytes")), size});
  });
}

haar_status haar_cascade_window(const haar_cascade* cascade, int32_t* width, int32_t* height) {
  return guarded([&] {
    const haar::Size window = required(cascade, "cascade")->cascade.window();
    *required(width, "width") = window.width;
    *required(height, "height") = window.height;
  });
}

void haar_cascade_destroy(haar_cascade* cascade) { delete cascade; }

haar_status haar_detector_create(const haar_cascade* cascade, const haar_settings* settings,
                                 haar_detector** detector) {
  return create(detector, "detector", [&] {
    return haar::Detector(cascade == nullptr ? haar::Cascade() : cascade->cascade,
                          haar::c::settings_from(settings));
  });
}

void haar_detector_destroy(haar_detector* detector) { delete detector; }

haar_status haar_detect(const haar_detector* detector, const haar_image* image, const haar_options* options,
                        haar_result** result) {
  return create(result, "result", [&] {
    return result_of(
        detector_in(detector).detect(view_from(*required(image, "image")), options_from(options)));
  });
}

haar_status haar_detect_batch(const haar_detector* detector, const haar_image* images, int32_t count,
                              const haar_options* options, haar_result** result) {
  return create(result, "result", [&] {
    if (count < 0) throw haar::ArgumentError("count may not be negative");
    std::vector<haar::ImageView> views(count);
    if (count > 0) std::transform(required(images, "images"), images + count, views.begin(), view_from);
    return result_of(detector_in(detector).detect_batch(views, options_from(options)));
  });
}

haar_status haar_detect_stack(const haar_detector* detector, const haar_image* first, int32_t count,
                              int64_t slice_stride, const haar_options* options, haar_result** result) {
  return create(result, "result", [&] {
    const haar::ImageStack stack{view_from(*required(first, "first")), count,
                                 haar::c::stride_from(slice_stride)};
    return result_of(detector_in(detector).detect_batch(stack, options_from(options)));
  });
}

int32_t haar_result_count(const haar_result* result, int32_t image) {
  if (result == nullptr || image < 0 || image >= std::ssize(result->images)) return 0;
  return static_cast<int32_t>(result->images[image].size());
}

const haar_detection* haar_result_at(const haar_result* result, int32_t image, int32_t index) {
  if (index < 0 || index >= haar_result_count(result, image)) return nullptr;
  return &result->images[image][index];
}

void haar_result_destroy(haar_result* result) { delete result; }

haar_status haar_submit(const haar_detector* detector, const haar_image* image, const haar_options* options,
                        haar_pending** pending) {
  return create(pending, "pending", [&] {
    return detector_in(detector).submit(view_from(*required(image, "image")), options_from(options));
  });
}

int32_t haar_pending_ready(const haar_pending* pending) {
  return pending == nullptr || pending->detections.ready() ? 1 : 0;
}

haar_status haar_pending_get(haar_pending* pending, haar_result** result) {
  return create(result, "result", [&] { return result_of(required(pending, "pending")->detections.get()); });
}

void haar_pending_destroy(haar_pending* pending) { delete pending; }

haar_status haar_search_create(const haar_search_plan* plan, const haar_settings* settings,
                               haar_search** search) {
  return create(search, "search",
                [&] { return haar::Search(haar::c::plan_from(plan), haar::c::settings_from(settings)); });
}

haar_status haar_search_find(const haar_search* search, const haar_image* image, const haar_options* options,
                             haar_result** result) {
  return create(result, "result", [&] {
    return result_of(
        required(search, "search")->search.find(view_from(*required(image, "image")), options_from(options)));
  });
}

void haar_search_destroy(haar_search* search) { delete search; }

const haar_result* haar_result_parts(const haar_result* result, int32_t index) {
  if (result == nullptr || index < 0 || index >= std::ssize(result->parts)) return nullptr;
  return &result->parts[index];
}

haar_status haar_tracker_create(const haar_search* search, const haar_options* options,
                                const haar_tracker_options* tracking, haar_tracker** tracker) {
  return create(tracker, "tracker", [&] {
    return haar::Tracker(search == nullptr ? haar::Search() : search->search, options_from(options),
                         haar::c::tracking_from(tracking));
  });
}

haar_status haar_tracker_update(haar_tracker* tracker, const haar_image* image, double seconds,
                                haar_result** faces) {
  return create(faces, "faces", [&] {
    return result_of(
        required(tracker, "tracker")->tracker.update(view_from(*required(image, "image")), seconds).faces);
  });
}

int32_t haar_tracker_count(const haar_tracker* tracker) {
  return tracker == nullptr ? 0 : static_cast<int32_t>(tracker->tracker.tracks().size());
}

haar_status haar_tracker_track(const haar_tracker* tracker, int32_t id, haar_track* track) {
  return guarded([&] {
    const std::vector<haar::Track>& tracks = required(tracker, "tracker")->tracker.tracks();
    if (id < 1 || id > std::ssize(tracks)) {
      throw haar::ArgumentError(std::format("id is {}, which has not been given", id));
    }
    *required(track, "track") = haar::c::to_c(tracks[id - 1]);
  });
}

void haar_tracker_destroy(haar_tracker* tracker) { delete tracker; }
