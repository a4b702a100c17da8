#include "apps/haardetect/picture_writer.hpp"

#include <functional>
#include <tuple>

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

PictureWriter::PictureWriter(const PhotoCommand& command, const Classes& classes,
                             std::span<const Input> inputs)
    : command_(&command),
      classes_(&classes),
      reserved_(command.output.empty() && command.crops.empty() ? InputFiles()
                                                                : files_read(command, inputs)) {
  if (output_is_file(command)) {
    marked_file_ = command.output;
  } else if (!command.output.empty()) {
    marked_.emplace(command.output, std::span<const std::string>(), inputs, command.force, reserved_);
  }
  if (!command.crops.empty())
    crops_.emplace(command.crops, classes.names_of_wholes(), inputs, command.force, reserved_);
}

void PictureWriter::keep(const PhotoRecord& record) {
  std::vector<fs::path> paths(record.crops.begin(), record.crops.end());
  if (!record.marked.empty()) paths.emplace_back(record.marked);
  std::ignore = reserved_.reserve(paths);  // It fails only for a photo that is named twice.
}

void PictureWriter::write(std::size_t index, const ImageFile& file, const SearchedPixels& searched,
                          PhotoRecord& record) {
  const bool marks = !command_->output.empty();
  if (!crops_ && !marks) return;
  const std::string source = file.digest();
  const bool is_shown = marks || !record.detections.empty();
  const Photo photo = searched.is_luma && is_shown ? file.decode() : searched.photo;
  // One kind of picture is written even if the other fails.
  const auto attempt = [&](const std::function<void()>& step) {
    try {
      step();
    } catch (const Failure& failure) {
      record.add_error(failure.what());
    }
  };
  if (crops_) attempt([&] { write_crops(index, source, photo, record); });
  if (marks) attempt([&] { write_marked(index, source, photo, record); });
}

void PictureWriter::write_crops(std::size_t index, const std::string& source, const Photo& photo,
                                PhotoRecord& record) {
  std::vector<OutputFolder::Encoded> files;
  files.reserve(record.detections.size());
  for (const Finding& detection : record.detections) {
    const Photo part = command_->crop_size == 0
                           ? crop(photo, detection, command_->margin)
                           : square_crop(photo, detection, command_->margin, command_->crop_size);
    files.push_back({encode(part, crops_->wanted_path(index), source), classes_->name_of(detection)});
  }
  crops_->store(index, source, files, record.crops);
}

// Each cascade has its own colour.
Photo PictureWriter::with_marks(const Photo& photo, std::span<const Finding> detections) const {
  constexpr int kFontSizeInLines = 6;
  Photo marked = in_colour(photo);
  const auto cascades = static_cast<int>(command_->search.cascades.size());
  for (const Finding& whole : detections) {
    for (const Finding& part : whole.parts)
      draw_outline(marked.picture, part, palette_colour(cascades + part.cascade));
    draw_outline(marked.picture, whole, palette_colour(whole.cascade));
  }
  if (cascades == 1) return marked;
  for (std::vector<Photo> tags(cascades); const Finding& whole : detections) {
    Photo& letters = tags[whole.cascade];
    if (!letters.memory)
      letters = codecs().letter(classes_->tag_of(whole), kFontSizeInLines * line_width(marked.picture));
    draw_tag(marked.picture, whole, letters.picture, palette_colour(whole.cascade));
  }
  return marked;
}

void PictureWriter::write_marked(std::size_t index, const std::string& source, const Photo& photo,
                                 PhotoRecord& record) {
  const Photo marked = with_marks(photo, record.detections);
  if (marked_) {
    const OutputFolder::Encoded file = {encode(marked, marked_->wanted_path(index), source)};
    std::vector<std::string> written;
    marked_->store(index, source, {&file, 1}, written);
    record.marked = written.front();
    return;
  }
  reserved_.inputs().refuse(marked_file_);
  if (!reserved_.reserve({&marked_file_, 1})) throw WriteFailure(marked_file_, "a crop has that name");
  save(marked, marked_file_, command_->force, source);
  record.marked = marked_file_;
}

}  // namespace haar::apps
