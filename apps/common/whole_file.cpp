#include "apps/common/whole_file.hpp"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include <fstream>
#include <utility>

namespace haar::apps {

namespace fs = std::filesystem;

void check_replaceable(const fs::path& path, bool force,
                       const std::function<bool(const fs::path&)>& is_ours) {
  if (std::error_code ignored; force || !fs::is_regular_file(path, ignored) || is_ours(path)) return;
  throw WriteFailure(path, "it exists, and is not a result of ours; choose another name, or add --force");
}

DraftFile::DraftFile(fs::path path) : final_(std::move(path)) {
  std::error_code error;
  if (fs::exists(final_, error) && !fs::is_regular_file(final_, error)) {
    throw WriteFailure(final_, "it is not an ordinary file");
  }
  const fs::path folder = fs::absolute(final_).parent_path();
  if (fs::create_directories(folder, error); error) throw WriteFailure(final_, error.message());
  std::string name = folder / (".partial-XXXXXX" + final_.extension().string());
  const int file = g_mkstemp_full(name.data(), O_WRONLY, 0666);
  if (file < 0) throw WriteFailure(final_, system_cause());
  close(file);
  draft_ = name;
}

DraftFile::~DraftFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void DraftFile::keep() {
  std::error_code error;
  if (fs::rename(draft_, final_, error); error) throw WriteFailure(final_, error.message());
  draft_.clear();
}

void write_whole_file(const fs::path& path, std::string_view bytes) {
  DraftFile draft(path);
  std::ofstream file(draft.path(), std::ios::binary);
  file << bytes;
  file.close();
  if (!file) throw WriteFailure(path, system_cause());
  draft.keep();
}

}  // namespace haar::apps
