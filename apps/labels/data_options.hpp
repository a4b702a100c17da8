// What the command lines of haartrain and haarscore share.
#pragma once

#include <map>

#include "apps/common/command_line.hpp"
#include "apps/common/console.hpp"
#include "apps/labels/data.hpp"

namespace haar::apps {

/// An option that takes one of a few words. `help` lists them.
template <class Choice>
void add_choice(CLI::App& app, const std::string& name, Choice& choice,
                const std::map<std::string, Choice>& choices, const std::string& help) {
  add_parsed(app, name, "NAME", help, [=, &choice](const std::string& word) {
    if (!choices.contains(word)) throw Failure("{}: '{}' is unknown; use {}", name, word, help);
    choice = choices.at(word);
  });
}

/// Adds the arguments that name labelled photos.
inline void add_data_options(CLI::App& app, DataOptions& options) {
  app.add_option("DATA", options.data, "YOLO, Pascal VOC or COCO labels, an info or .vec file, or crops")
      ->type_name("");
  app.add_option("--negatives", options.negatives, "A folder or list of photos without the object")
      ->type_name("PATH")
      ->allow_extra_args(false);
  app.add_option("--class", options.classes, "The object's class in the labels; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
  add_choice(app, "--label-format", options.label_format,
             {{"yolo", LabelFormat::yolo},
              {"voc", LabelFormat::voc},
              {"coco", LabelFormat::coco},
              {"list", LabelFormat::list}},
             "yolo, voc, coco or list, to read only those of a folder's labels (all)");
}

inline void add_sheet_option(CLI::App& app, std::string& path) {
  add_output(app, "--sheet", path, "Save a picture of the worst misses and false boxes")
      ->type_name("PICTURE");
}

}  // namespace haar::apps
