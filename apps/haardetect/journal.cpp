#include "apps/haardetect/journal.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <sstream>
#include <utility>

#include "apps/common/whole_file.hpp"
#include "apps/labels/files.hpp"

namespace haar::apps {

Journal::Journal(std::filesystem::path path, std::string_view title) : path_(std::move(path)) {
  const std::string start = is_file(path_) ? read_bytes(path_, title.size()) : "";
  if (start.empty()) {
    write_whole_file(path_, title);
  } else if (start != title) {
    throw WriteFailure(path_, "it exists, and haardetect did not write it for this purpose");
  }
}

std::vector<std::string> Journal::read_lines() const {
  std::istringstream text(read_bytes(path_));
  std::vector<std::string> lines;
  std::string line;
  for (std::getline(text, line); std::getline(text, line);) lines.push_back(line);
  return lines;
}

void Journal::append(std::string_view line) const {
  // The line feed comes first, to end a line that was cut short. One write keeps others' lines out of this.
  const std::string text = '\n' + std::string(line);
  const int file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  const ssize_t written = file < 0 ? -1 : write(file, text.data(), text.size());
  const std::string cause = written < 0 ? system_cause() : "there is no room for more";
  if (file >= 0) close(file);
  if (written != std::ssize(text)) throw WriteFailure(path_, cause);
}

}  // namespace haar::apps
