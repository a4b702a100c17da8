#include "detector/bindings/python/tracker.hpp"

#include <haardetect/tracker.hpp>

#include "detector/bindings/python/arrays.hpp"
#include "detector/bindings/python/gil.hpp"

namespace haar::python {
namespace {

namespace nb = nanobind;

void construct(Tracker* self, const Search& search, const Options& options, int every, bool biggest) {
  new (self) Tracker(without_gil([&] { return Tracker(search, options, {every, biggest}); }));
}

Tuple update(Tracker& tracker, const Image& image, double seconds) {
  const TrackedFrame frame = without_gil([&] { return tracker.update(image.view, seconds); });
  nb::list states;
  for (const Face& face : frame.faces) states.append(nb::make_tuple(face.id, face.seen, face.best));
  nb::list ended;
  for (const int id : frame.ended) ended.append(id);
  return nb::make_tuple(columns_of(std::vector<Finding>(frame.faces.begin(), frame.faces.end())), states,
                        columns_of(frame.detections), ended);
}

nb::tuple fields_of(const Sighting& sighting) {
  const auto& [box, neighbors, score] = sighting.detection;
  return nb::make_tuple(sighting.frame, sighting.seconds, nb::make_tuple(box.x, box.y, box.width, box.height),
                        neighbors, score);
}

nb::typed<nb::list, Tuple> tracks(const Tracker& tracker) {
  nb::list all;
  for (const Track& track : tracker.tracks()) {
    all.append(nb::make_tuple(track.id, fields_of(track.first), fields_of(track.last), fields_of(track.best),
                              track.sightings));
  }
  return all;
}

}  // namespace

void bind_tracker(nb::module_& module) {
  nb::class_<Tracker>(module, "Tracker")
      .def("__init__", &construct)
      .def("update", &update)
      .def("tracks", &tracks);
}

}  // namespace haar::python
