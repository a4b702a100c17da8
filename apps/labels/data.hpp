// The labelled photos that a command line names.
#pragma once

#include <string>
#include <vector>

#include "apps/labels/entry.hpp"
#include "apps/labels/folder.hpp"
#include "apps/labels/label_files.hpp"

namespace haar::apps {

struct DataOptions {
  std::vector<std::string> data = {};
  std::vector<std::string> negatives = {};
  std::vector<std::string> classes = {};
  LabelFormat label_format = LabelFormat::any;  ///< Which labels of a folder are read.
  Purpose purpose = Purpose::training;
  Size sample_size = {};  ///< That of a .vec file's samples, if it fits them.
  Lookup negatives_lookup = Lookup::beside_list;
  std::vector<std::string> outputs = {};  ///< The files that the program writes, which must not be inputs.
};

/// Every photo once, with the boxes of the chosen classes. Each image is known to exist, but is not opened.
std::vector<Entry> read_data(const DataOptions& options);

/// The samples of a .vec file, as crops.
std::vector<Entry> read_vec(const std::string& path, Size likely_size);

}  // namespace haar::apps
