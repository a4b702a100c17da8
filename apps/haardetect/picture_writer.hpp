#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "apps/common/records.hpp"
#include "apps/haardetect/classes.hpp"
#include "apps/haardetect/command.hpp"
#include "apps/haardetect/inputs.hpp"
#include "apps/haardetect/output_folder.hpp"
#include "apps/haardetect/reserved_files.hpp"
#include "apps/images/image_file.hpp"

namespace haar::apps {

/// Writes what -o and --crops ask for.
class PictureWriter {
 public:
  PictureWriter(const PhotoCommand& command, const Classes& classes, std::span<const Input> inputs);

  /// Protects the pictures that an earlier run wrote for a photo that is not searched again.
  void keep(const PhotoRecord& record);

  /// For the input of that index and the detections in `record`, to which it adds the files written and what
  /// could not be. May draw on `searched`. Any number of threads may call it.
  void write(std::size_t index, const ImageFile& file, const SearchedPixels& searched, PhotoRecord& record);

 private:
  [[nodiscard]] Photo with_marks(const Photo& photo, std::span<const Finding> detections) const;
  void write_crops(std::size_t index, const std::string& source, const Photo& photo, PhotoRecord& record);
  void write_marked(std::size_t index, const std::string& source, const Photo& photo, PhotoRecord& record);

  const PhotoCommand* command_;
  const Classes* classes_;
  ReservedFiles reserved_;
  std::filesystem::path marked_file_;
  std::optional<OutputFolder> marked_;
  std::optional<OutputFolder> crops_;
};

}  // namespace haar::apps
