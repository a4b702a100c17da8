// `haardetect._core.train`. The package's `_training.py` gives it its keywords.
#include "trainer/python/training.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <haardetect/train.hpp>

#include "detector/bindings/python/arrays.hpp"
#include "detector/bindings/python/gil.hpp"

namespace haar::python {
namespace {

namespace nb = nanobind;

using Boxes = std::vector<std::array<double, 4>>;
using PhotoLabels = std::pair<Boxes, bool>;  // The objects, and whether the rest is background.

std::vector<Region> regions_from(const Boxes& boxes) {
  std::vector<Region> regions;
  for (const auto& [x, y, width, height] : boxes) regions.push_back({x, y, width, height});
  return regions;
}

TrainingOptions options_from(const nb::dict& values) {
  TrainingOptions options;
  const auto take = [&]<class Value>(const char* name, Value& field) {
    if (values.contains(name)) field = nb::cast<Value>(values[name]);
  };
  take("features", options.features);
  take("width", options.window.width);
  take("height", options.window.height);
  take("depth", options.depth);
  take("mirror", options.augmentation.mirror);
  take("turn", options.augmentation.turn);
  take("strength", options.augmentation.strength);
  take("speed", options.speed);
  take("effort", options.effort);
  take("max_nodes", options.max_nodes);
  take("false_rate", options.false_rate);
  take("seed", options.seed);
  take("memory_mb", options.memory_mb);
  take("threads", options.settings.threads);
  take("device", options.settings.device);
  if (values.contains("backend"))
    options.settings.backend = parse_backend(nb::cast<std::string>(values["backend"]));
  return options;
}

nb::bytes bytes_of(std::string_view text) { return nb::bytes(text.data(), text.size()); }

Tuple train_cascade(const std::vector<PhotoLabels>& photos, const nb::callable& image_at,
                    const nb::dict& values, const nb::bytes& resume, const nb::callable& on_stage) {
  TrainingSet set;
  for (const auto& [objects, has_background] : photos) {
    set.photos.push_back({regions_from(objects), {}, has_background});
  }
  set.open = [&](std::size_t photo, const TrainingSet::Reader& read) {
    with_gil([&] { read(nb::cast<Image>(image_at(photo)).view); });
  };
  TrainingOptions options = options_from(values);
  options.resume.assign(resume.c_str(), resume.size());
  const auto report = [&](const StageReport& stage) {
    with_gil([&] {
      on_stage(nb::make_tuple(stage.stages, stage.nodes, stage.recall, stage.pass_rate, stage.done),
               bytes_of(stage.xml));
    });
  };
  const TrainedCascade trained = interruptibly([&](const auto& check_signals) {
    return train(set, options, {.on_stage = report, .should_stop = [&] { return check_signals(), false; }});
  });
  return nb::make_tuple(bytes_of(trained.xml), describe(trained.ending), trained.held_out);
}

}  // namespace

void bind_training(nb::module_& module) {
  nb::enum_<Features>(module, "Features")
      .value("haar", Features::haar)
      .value("haar_tilted", Features::haar_tilted)
      .value("lbp", Features::lbp);
  module.def("train", &train_cascade);
  module.attr("TRAINED_MARK") = bytes_of(kTrainedMark);
}

}  // namespace haar::python
