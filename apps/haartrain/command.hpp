#pragma once

#include <haardetect/train.hpp>
#include <optional>
#include <string>

#include "apps/labels/data.hpp"

namespace haar::apps {

struct TrainCommand {
  DataOptions data;
  TrainingOptions options;
  std::string output;
  std::string sheet;
  std::string old_vec;  ///< With opencv_traincascade's flags, the examples.
  bool resume = false;
  bool force = false;
};

/// Nothing if the command is answered already, as --help is.
std::optional<TrainCommand> parse_train_command(int argc, char** argv);

}  // namespace haar::apps
