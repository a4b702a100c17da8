#include "apps/haartrain/cascade_file.hpp"

#include <format>
#include <pugixml.hpp>
#include <sstream>
#include <utility>

#include "apps/common/whole_file.hpp"
#include "apps/labels/files.hpp"

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

bool is_trained(const fs::path& path) { return is_file(path) && has_mark(path, kTrainedMark); }

std::string first_stages(std::string_view xml, int count) {
  if (Cascade::from_memory(xml).stage_count() <= count) return std::string(xml);
  pugi::xml_document document;
  document.load_buffer(xml.data(), xml.size(), pugi::parse_full);
  const pugi::xml_node cascade = document.first_element_by_path("opencv_storage/cascade");
  for (const pugi::xpath_node& stage :
       cascade.select_nodes(std::format("stages/_[position() > {}]", count).c_str())) {
    stage.parent().remove_child(stage.node());
  }
  cascade.child("stageNum").text() = count;
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace

CascadeFile::CascadeFile(const TrainCommand& command) : path_(command.output) {
  if (command.options.classic) {
    all_stages_ = path_.parent_path() / "stages.xml";
    most_stages_ = command.options.classic->stages;
    if (is_file(path_.parent_path() / "stage0.xml") && !is_file(*all_stages_) && !command.force) {
      throw Failure(
          "{} holds stages of opencv_traincascade, which haartrain cannot go on from; choose another "
          "-data, or add --force to start afresh",
          path_.parent_path().string());
    }
  }
  if (const fs::path source = all_stages_.value_or(path_); command.resume && is_file(source)) {
    start_ = read_bytes(source);
  } else if (command.resume && !all_stages_) {
    tell(std::format("{} does not exist yet, so the training starts afresh", path_.string()));
  }
  if (start_.empty() && is_trained(path_)) {
    previous_ = fs::path(path_).replace_extension(".previous" + path_.extension().string());
  }
  for (const std::optional<fs::path>& path : {std::optional(path_), previous_, all_stages_}) {
    if (path) check_replaceable(*path, command.force, is_trained);
  }
  const DraftFile trial(path_);
}

void CascadeFile::write(std::string_view xml) {
  if (const std::optional<fs::path> previous = std::exchange(previous_, std::nullopt)) {
    write_whole_file(*previous, read_bytes(path_));
    tell(std::format("the cascade of an earlier run is kept as {}", previous->string()));
  }
  if (all_stages_) write_whole_file(*all_stages_, xml);
  write_whole_file(path_, all_stages_ ? first_stages(xml, most_stages_) : xml);
}

}  // namespace haar::apps
