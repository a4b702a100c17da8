// `haardetect._core`: the library as the Python package needs it. The build derives its type stub from it.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <haardetect/haardetect.hpp>

#include "detector/bindings/python/arrays.hpp"
#include "detector/bindings/python/gil.hpp"
#include "detector/bindings/python/tracker.hpp"
#include "trainer/python/training.hpp"

namespace haar::python {
namespace {

namespace nb = nanobind;

using Pair = std::pair<int, int>;

void set_python_error(const char* type, const Error& error) {
  // A message may quote a file's name or content, in any encoding.
  const nb::object message = nb::bytes(error.what()).attr("decode")("utf-8", "backslashreplace");
  PyErr_SetObject(nb::module_::import_("haardetect._errors").attr(type).ptr(), message.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const ArgumentError& error) {
  set_python_error("ArgumentError", error);
} catch (const CascadeError& error) {
  set_python_error("CascadeError", error);
} catch (const DeviceError& error) {
  set_python_error("DeviceError", error);
} catch (const Error& error) {
  set_python_error("Error", error);
}

void bind_cascade(nb::module_& module) {
  const nb::call_guard<ReleasedGil> release_gil;
  nb::class_<Cascade>(module, "Cascade")
      .def_static(
          "load",
          [](const std::filesystem::path& name) {
            const std::u8string text = name.u8string();
            return Cascade::load(std::string(text.begin(), text.end()));
          },
          release_gil)
      .def_static("from_file", &Cascade::from_file, release_gil)
      .def_static("from_memory",
                  [](const nb::bytes& content) {
                    const std::string_view bytes(content.c_str(), content.size());
                    return without_gil([&] { return Cascade::from_memory(bytes); });
                  })
      .def_static("builtin_names", &Cascade::builtin_names)
      .def_prop_ro("window",
                   [](const Cascade& self) { return Pair(self.window().width, self.window().height); })
      .def_prop_ro("stage_count", &Cascade::stage_count)
      .def_prop_ro("is_lbp", &Cascade::is_lbp);
}

void bind_arguments(nb::module_& module) {
  nb::class_<Image>(module, "Image")
      .def_static("from_array", &image_from)
      .def_prop_ro("size", [](const Image& self) { return Pair(self.view.width, self.view.height); });
  nb::class_<Options>(module, "Options")
      .def("__init__",
           [](Options* self, double scale_factor, int min_neighbors, Pair least, Pair most, bool as_opencv) {
             new (self) Options{.scale_factor = scale_factor,
                                .min_neighbors = min_neighbors,
                                .min_size = {least.first, least.second},
                                .max_size = {most.first, most.second},
                                .order = as_opencv ? Order::scan : Order::most_neighbors_first,
                                .lenient = as_opencv};
           })
      .def_rw("min_share", &Options::min_share)
      .def_rw("max_share", &Options::max_share);
}

Settings settings_from(std::optional<std::string_view> backend, int threads, int device) {
  Settings settings{.threads = threads, .device = device};
  if (backend) settings.backend = parse_backend(*backend);
  return settings;
}

void construct_detector(Detector* self, const Cascade& cascade, std::optional<std::string_view> backend,
                        int threads, int device) {
  const Settings settings = settings_from(backend, threads, device);
  new (self) Detector(without_gil([&] { return Detector(cascade, settings); }));
}

Tuple detect(const Detector& detector, const Image& image, const Options& options) {
  return columns_of(without_gil([&] { return detector.detect(image.view, options); }));
}

template <class Images>
std::vector<Tuple> run_batch(const Detector& detector, const Images& images, const Options& options) {
  const auto run = [&](const Checkpoint& checkpoint) {
    return detector.detect_batch(images, options, checkpoint);
  };
  std::vector<Tuple> results;
  for (const auto& found : interruptibly(run)) results.push_back(columns_of(found));
  return results;
}

std::vector<Tuple> detect_batch(const Detector& detector, const std::vector<Image>& images,
                                const Options& options) {
  std::vector<ImageView> views(images.size());
  std::ranges::transform(images, views.begin(), &Image::view);
  return run_batch(detector, views, options);
}

std::vector<Tuple> detect_stack(const Detector& detector, const AnyArray& array, bool rgb, bool planar,
                                const Options& options) {
  return run_batch(detector, stack_from(array, rgb, planar), options);
}

struct Pending {
  Image image;
  PendingDetections detections;  // Last, so that the scan ends before its pixels go.
};

Pending submit(const Detector& detector, const Image& image, const Options& options) {
  return {image, without_gil([&] { return detector.submit(image.view, options); })};
}

Tuple collect(Pending& pending) {
  Pending own = std::move(pending);  // Under the GIL, so that only one thread gets it.
  return columns_of(without_gil([&] { return own.detections.get(); }));
}

Tuple group(const std::vector<std::array<int, 4>>& boxes, int min_neighbors, double eps) {
  std::vector<Detection> hits;
  hits.reserve(boxes.size());
  for (const auto& [x, y, width, height] : boxes) hits.push_back({{x, y, width, height}});
  return columns_of(without_gil([&] { return group_boxes(std::move(hits), min_neighbors, eps); }));
}

void bind_detector(nb::module_& module) {
  nb::class_<Pending>(module, "Pending")
      .def("ready", [](const Pending& self) { return self.detections.ready(); })
      .def("get", &collect);
  nb::class_<Detector>(module, "Detector")
      .def("__init__", &construct_detector, nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("detect", &detect)
      .def("detect_batch", &detect_batch)
      .def("detect_stack", &detect_stack)
      .def("submit", &submit)
      .def_prop_ro("cascade", [](const Detector& self) { return self.cascade(); })
      .def_prop_ro("backend", [](const Detector& self) { return to_string(self.backend()); })
      .def_prop_ro("threads", &Detector::threads);
}

void construct_search(Search* self, std::vector<Cascade> cascades, std::vector<double> angles, bool mirror,
                      bool thorough, std::vector<Cascade> within, std::optional<std::string_view> backend,
                      int threads, int device) {
  const SearchPlan plan{std::move(cascades), std::move(angles), mirror, thorough, std::move(within)};
  const Settings settings = settings_from(backend, threads, device);
  new (self) Search(without_gil([&] { return Search(plan, settings); }));
}

Tuple find(const Search& search, const Image& image, const Options& options) {
  return columns_of(interruptibly(
      [&](const Checkpoint& checkpoint) { return search.find(image.view, options, checkpoint); }));
}

void bind_search(nb::module_& module) {
  const nb::arg plain;
  nb::class_<Search>(module, "Search")
      .def("__init__", &construct_search, plain, plain, plain, plain, plain, nb::arg().none(), plain, plain)
      .def("find", &find)
      .def_prop_ro("backend", [](const Search& self) { return to_string(self.backend()); });
}

void bind(nb::module_& module) {
  // Programs keep detectors in globals and in daemon threads until they exit.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  bind_cascade(module);
  bind_arguments(module);
  bind_detector(module);
  bind_search(module);
  bind_tracker(module);
  bind_training(module);
  module.def("group", &group);
  module.def("cuda_devices", &cuda_devices, nb::call_guard<ReleasedGil>());
  module.def("cpu_instruction_set", &cpu_instruction_set);
  module.attr("DEFAULT_CASCADE") = kDefaultCascade;
  module.attr("DEFAULT_MIN_SHARE") = kDefaultMinShare;
  module.attr("VERSION") = version();
}

}  // namespace
}  // namespace haar::python

NB_MODULE(_core, module) { haar::python::bind(module); }
