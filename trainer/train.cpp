#include <haardetect/error.hpp>
#include <haardetect/train.hpp>

#include "cascade/load.hpp"
#include "cascade/xml.hpp"
#include "cascade/xml_writer.hpp"
#include "detector/api/arguments.hpp"
#include "trainer/training.hpp"

namespace haar {
namespace {

// A file holds every repeat of a tree, so a long cascade can outgrow what the detector loads.
bool can_be_loaded(const model::Draft& draft, const std::string& xml) {
  std::size_t nodes = 0;
  for (const model::DraftStage& stage : draft.stages) {
    for (const model::DraftTree& tree : stage.trees) nodes += tree.nodes.size();
  }
  return nodes <= model::kMaxNodes && xml.size() <= model::kMaxCascadeBytes;
}

}  // namespace

TrainedCascade train(const TrainingSet& set, const TrainingOptions& options,
                     const TrainingObserver& observer) {
  const trainer::Recipe recipe = trainer::make_recipe(set, options);
  const Settings settings = checked_settings(options.settings);
  const Threads threads(settings.threads);
  const trainer::Crew crew(threads, observer.should_stop);
  const std::unique_ptr<trainer::Workbench> workbench = trainer::make_workbench(settings, crew);

  TrainedCascade result{.xml = recipe.options.resume, .held_out = {}, .backend = workbench->backend()};
  try {
    trainer::Random random(options.seed);
    trainer::Photos photos(set, recipe, crew, random.split());
    result.held_out = photos.held_out();
    trainer::Training training(recipe, photos, *workbench, crew, random.split());
    while (true) {
      const std::optional<Ending> ending = training.advance();
      if (training.cascade().stages.empty()) {
        throw ArgumentError("no feature tells the objects from the background; check the labels");
      }
      std::string xml = model::write_xml(training.cascade(), kTrainedMark);
      if (!can_be_loaded(training.cascade(), xml)) {
        if (result.xml.empty())
          throw ArgumentError("the first stage is too large to load; allow it fewer trees");
        result.ending = Ending::size_reached;
        break;
      }
      result.xml = std::move(xml);
      result.ending = ending.value_or(Ending::stopped);
      if (ending) break;
      StageReport report = training.report();
      report.xml = result.xml;
      if (observer.on_stage) observer.on_stage(report);
    }
  } catch (const trainer::Stopped&) {
    result.ending = Ending::stopped;
  }
  return result;
}

std::string_view describe(Ending ending) {
  switch (ending) {
    case Ending::false_rate_reached:
      return "The cascade passes no more of the background than it may.";
    case Ending::size_reached:
      return "The cascade has reached its full size, which is the limit on its nodes or stages.";
    case Ending::out_of_negatives:
      return "The background has no more windows that the cascade passes; more photos without the object "
             "would help.";
    case Ending::no_progress:
      return "No further feature tells the objects from the background.";
    default:
      return "The training was stopped, and keeps its finished stages.";
  }
}

}  // namespace haar
