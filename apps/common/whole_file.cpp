#include "apps/common/whole_file.hpp"

#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <tuple>
#include <utility>

namespace haar::apps {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraftStem = ".partial-XXXXXX";

// As far as the user and the file system allow: FAT has no permissions, and only root gives files away.
void copy_permissions(const fs::path& from, const fs::path& to, mode_t more) {
  struct stat old = {};
  if (stat(from.c_str(), &old) != 0) return;
  std::ignore = chown(to.c_str(), geteuid() == 0 ? old.st_uid : -1, old.st_gid);
  chmod(to.c_str(), (old.st_mode & ACCESSPERMS) | more);
}

}  // namespace

fs::path resolved(const fs::path& path) {
  std::error_code error;
  // The first round can leave a link behind a missing folder.
  fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  if (!error) real = fs::weakly_canonical(real, error);
  if (error) throw WriteFailure(path, error.message());
  return real;
}

bool is_read_only(const fs::path& path) {
  std::error_code ignored;
  return (fs::status(path, ignored).permissions() & fs::perms::owner_write) == fs::perms::none;
}

void check_replaceable(const fs::path& path, bool force,
                       const std::function<bool(const fs::path&)>& is_ours) {
  const fs::path file = resolved(path);
  std::error_code ignored;
  if (force || !fs::is_regular_file(file, ignored)) return;
  if (!fs::is_empty(file, ignored) && !is_ours(file)) {
    throw WriteFailure(path, "it exists, and is not a result of ours; choose another name, or add --force");
  }
  if (is_read_only(file)) throw WriteFailure(path, "it is read-only; choose another name, or add --force");
}

DraftFile::DraftFile(fs::path path) : name_(std::move(path)), final_(resolved(name_)) {
  std::error_code error;
  if (fs::exists(fs::symlink_status(final_, error)) && !fs::is_regular_file(final_, error)) {
    throw WriteFailure(name_, "it is not an ordinary file");
  }
  const fs::path folder = final_.parent_path();
  if (fs::create_directories(folder, error); error) throw WriteFailure(name_, error.message());
  std::string draft = folder / (std::string(kDraftStem) + name_.extension().string());
  const int file = g_mkstemp_full(draft.data(), O_WRONLY, 0666);
  if (file < 0) throw WriteFailure(name_, system_cause());
  close(file);
  draft_ = draft;
  // What replaces a private file is private while it is written, too.
  copy_permissions(final_, draft_, S_IRUSR | S_IWUSR);
}

DraftFile::~DraftFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void DraftFile::write(std::string_view bytes) const {
  std::ofstream file(draft_, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) throw WriteFailure(name_, system_cause());
}

void DraftFile::keep() {
  copy_permissions(final_, draft_, 0);
  std::error_code error;
  if (fs::rename(draft_, final_, error); error) throw WriteFailure(name_, error.message());
  draft_.clear();
}

bool DraftFile::keep_if_new() {
  if (renameat2(AT_FDCWD, draft_.c_str(), AT_FDCWD, final_.c_str(), RENAME_NOREPLACE) == 0) {
    draft_.clear();
    return true;
  }
  // Network file systems refuse that flag, and get the check and the renaming as two steps.
  if (std::error_code ignored; errno == EEXIST || fs::exists(final_, ignored)) return false;
  keep();
  return true;
}

bool is_draft(const fs::path& path) {
  const std::string stem = path.stem();
  return stem.size() == kDraftStem.size() && stem.starts_with(kDraftStem.substr(0, kDraftStem.find('X')));
}

void write_whole_file(const fs::path& path, std::string_view bytes) {
  DraftFile draft(path);
  draft.write(bytes);
  draft.keep();
}

}  // namespace haar::apps
