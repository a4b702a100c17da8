#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "apps/haardetect/command.hpp"
#include "apps/haardetect/inputs.hpp"
#include "apps/images/photo.hpp"

namespace haar::apps {

/// Writes what -o and --crops ask for, never over an input or another of the run's results.
class PictureWriter {
 public:
  PictureWriter(const PhotoCommand& command, std::span<const Input> inputs);

  /// For the input of that index. Draws on `photo`. Any number of threads may call it.
  void write(std::size_t index, const Photo& photo, std::span<const Finding> detections);

 private:
  void save_new(const Photo& photo, const std::filesystem::path& path);

  std::filesystem::path marked_;
  bool marked_is_file_ = false;
  std::filesystem::path crops_;
  double margin_;
  std::vector<std::string> names_;  // By input; no two are the same.
  std::set<std::pair<std::uint64_t, std::uint64_t>> input_files_;
  std::mutex written_mutex_;
  std::set<std::string> written_;
};

}  // namespace haar::apps
