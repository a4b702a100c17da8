#pragma once

#include <span>
#include <string>
#include <vector>

#include "apps/common/input_files.hpp"
#include "apps/haardetect/command.hpp"

namespace haar::apps {

struct Input {
  std::string path;        ///< "-" is standard input.
  std::string name;        ///< The path below the folder that it was found in, or else the file's name.
  bool in_folder = false;  ///< Found, not named by the user, and so it need not be an image.
  std::string error = {};  ///< For a folder that cannot be listed.
};

/// Whether the command names just one file, so that output needs no path and -o may be a file.
bool is_single_file(const PhotoCommand& command);

/// The files of the command line and then of its list, with each folder replaced by the files below it.
/// Pictures that we wrote into the command's output folders are left out, unless one is the single file.
/// A run for labels also leaves out those that lie among a folder's photos.
std::vector<Input> gather_inputs(const PhotoCommand& command);

/// The photos, and the list and the cascades too.
InputFiles files_read(const PhotoCommand& command, std::span<const Input> inputs);

}  // namespace haar::apps
