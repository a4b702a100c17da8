#include "tests/support/files.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

namespace haar::test {
namespace {

namespace fs = std::filesystem;

std::string environment_or(const char* variable, const char* fallback) {
  const char* value = std::getenv(variable);
  return value == nullptr ? fallback : value;
}

}  // namespace

fs::path data_file(std::string_view name) {
  return fs::path(environment_or("HAARDETECT_TEST_DATA", HAARDETECT_TEST_DATA)) / name;
}

fs::path stock_cascade_file(std::string_view name) {
  if (name == "face") return environment_or("HAARDETECT_FACE_XML", HAARDETECT_FACE_XML);
  const fs::path folder = environment_or("HAARDETECT_STOCK_CASCADES", HAARDETECT_STOCK_CASCADES);
  constexpr std::string_view kLbp = "lbp_";
  fs::path respelled = folder / "haarcascades/haarcascade_license_plate_rus_16stages.xml";
  if (name == "licence_plate_rus_16stages" && fs::exists(respelled)) return respelled;
  const std::string stem = name.starts_with(kLbp)
                               ? "lbpcascades/lbpcascade_" + std::string(name.substr(kLbp.size()))
                               : "haarcascades/haarcascade_" + std::string(name);
  return folder / (stem + ".xml");
}

std::vector<fs::path> extra_files(const char* variable) {
  std::vector<fs::path> files;
  std::istringstream folders(environment_or(variable, ""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (entry.is_regular_file()) files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::string read_file(const fs::path& path) {
  std::string content(fs::file_size(path), '\0');
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(content.data(), std::ssize(content));
  return content;
}

TemporaryFolder::TemporaryFolder() {
  do {
    path_ = fs::temp_directory_path() / ("haardetect-" + std::to_string(std::random_device()()));
  } while (!fs::create_directory(path_));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(std::string_view name, std::string_view content) const {
  fs::path path = path_ / name;
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << content << std::flush;
  return path;
}

}  // namespace haar::test
