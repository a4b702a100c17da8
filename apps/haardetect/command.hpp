#pragma once

#include <optional>
#include <string>

#include "apps/common/options.hpp"

namespace haar::apps {

/// What becomes of the results.
enum class Delivery : std::uint8_t { boxes, nothing, names_with_face, names_without_face, yolo, coco };

struct PhotoCommand {
  [[nodiscard]] bool writes_labels() const {
    return delivery == Delivery::yolo || delivery == Delivery::coco;
  }

  SearchOptions search;
  std::vector<std::string> inputs;
  std::string list;
  Delivery delivery = Delivery::boxes;
  Format format = Format::text;  ///< Of boxes.
  std::vector<std::string> classes;
  std::string labels;
  std::string output;
  std::string crops;
  double margin = 0;
  int crop_size = 0;
  std::string resume;
  std::string deciding_options;  ///< Those on which a photo's results depend, as they were written.
  bool best = false;
  bool force = false;
  bool center = false;
  bool null_ends_names = false;
  bool stats = false;
};

/// Gives nothing when it has answered the command itself, as for --help, and throws on a usage error.
std::optional<PhotoCommand> parse_photo_command(int argc, char** argv);

}  // namespace haar::apps
