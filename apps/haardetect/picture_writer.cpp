#include "apps/haardetect/picture_writer.hpp"

#include <functional>

#include "apps/common/drawing.hpp"
#include "apps/common/whole_file.hpp"
#include "apps/images/save.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

bool output_is_file(const PhotoCommand& command) {
  const fs::path output = command.output;
  std::error_code ignored;
  if (!output.has_extension() || fs::is_directory(output, ignored)) return false;
  if (!is_single_file(command)) {
    if (named_like_image(output)) throw Failure("-o {}: several inputs need a folder", command.output);
    return false;
  }
  if (can_save_as(output)) return true;
  throw Failure("-o {}: name a .jpg, .png, .webp or .tif file, or a folder ending in /", command.output);
}

}  // namespace

PictureWriter::PictureWriter(const PhotoCommand& command, std::span<const Input> inputs)
    : margin_(command.margin), force_(command.force) {
  if (command.output.empty() && command.crops.empty()) return;
  for (const Input& input : inputs) reserved_.add_input(input.path == "-" ? "/dev/stdin" : input.path);
  if (output_is_file(command)) {
    marked_file_ = command.output;
  } else if (!command.output.empty()) {
    marked_.emplace(command.output, OutputFolder::Kind::marked, inputs, force_, reserved_);
  }
  if (!command.crops.empty())
    crops_.emplace(command.crops, OutputFolder::Kind::crops, inputs, force_, reserved_);
}

void PictureWriter::write(std::size_t index, const ImageFile& file, const Photo& photo, PhotoRecord& record) {
  if (!crops_ && !marked_ && marked_file_.empty()) return;
  const std::string source = file.digest();
  // One kind of picture is written even if the other fails.
  const auto attempt = [&](const std::function<void()>& step) {
    try {
      step();
    } catch (const WriteFailure& failure) {
      record.error += (record.error.empty() ? "" : "; ") + std::string(failure.what());
    }
  };
  if (crops_) attempt([&] { write_crops(index, source, photo, record); });
  if (marked_ || !marked_file_.empty()) attempt([&] { write_marked(index, source, photo, record); });
}

void PictureWriter::write_crops(std::size_t index, const std::string& source, const Photo& photo,
                                PhotoRecord& record) {
  std::vector<std::string> files;
  files.reserve(record.detections.size());
  for (const Finding& detection : record.detections) {
    files.push_back(encode(crop(photo, detection, margin_), crops_->wanted_path(index), source));
  }
  crops_->store(index, source, files, record.crops);
}

void PictureWriter::write_marked(std::size_t index, const std::string& source, const Photo& photo,
                                 PhotoRecord& record) {
  const Photo marked = in_colour(photo);
  for (const Finding& detection : record.detections) draw_detection(marked.picture, detection);
  if (marked_) {
    const std::string file = encode(marked, marked_->wanted_path(index), source);
    std::vector<std::string> written;
    marked_->store(index, source, {&file, 1}, written);
    record.marked = written.front();
    return;
  }
  if (reserved_.is_input(marked_file_)) throw WriteFailure(marked_file_, "it is one of the inputs");
  if (!reserved_.reserve({&marked_file_, 1})) throw WriteFailure(marked_file_, "a crop has that name");
  save(marked, marked_file_, force_, source);
  record.marked = marked_file_;
}

}  // namespace haar::apps
