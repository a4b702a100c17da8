#include "apps/common/input_files.hpp"

#include <sys/stat.h>

#include "apps/common/whole_file.hpp"

namespace haar::apps {

void InputFiles::add(const std::filesystem::path& path) {
  if (struct stat status = {}; stat(path.c_str(), &status) == 0) files_.emplace(status.st_dev, status.st_ino);
}

bool InputFiles::contains(const std::filesystem::path& output) const {
  struct stat status = {};
  return stat(resolved(output).c_str(), &status) == 0 && files_.contains({status.st_dev, status.st_ino});
}

void InputFiles::refuse(const std::filesystem::path& output) const {
  if (contains(output)) throw WriteFailure(output, "it is one of the inputs");
}

}  // namespace haar::apps
