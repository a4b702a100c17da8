// A file appears under its name complete, or not at all.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "apps/common/console.hpp"
#include "apps/common/interrupt.hpp"

namespace haar::apps {

class WriteFailure : public Failure {
 public:
  WriteFailure(const std::filesystem::path& path, std::string_view cause)
      : Failure("cannot write {}: {}", path.string(), cause) {}
};

/// The file that writing to `path` reaches: links are followed, and missing/../a.jpg is a.jpg.
std::filesystem::path resolved(const std::filesystem::path& path);

/// Whether its owner has taken away the right to write it, which counts for the superuser too.
bool is_read_only(const std::filesystem::path& path);

/// The rule of every program: a file is replaced only if we wrote it and it is not read-only, or with
/// --force. Throws otherwise. An empty file, as mktemp makes, has nothing to lose and passes.
/// `is_ours` is asked only about a file that exists.
void check_replaceable(const std::filesystem::path& path, bool force,
                       const std::function<bool(const std::filesystem::path&)>& is_ours);

/// A hidden, empty file beside `path`, with its extension. It is removed unless it is kept.
class DraftFile {
 public:
  /// Makes the folders above `path` too.
  explicit DraftFile(std::filesystem::path path);
  ~DraftFile();

  [[nodiscard]] const std::filesystem::path& path() const { return draft_; }
  void write(std::string_view bytes) const;
  /// Gives it its name, and the permissions of the file that it replaces. A link keeps pointing to it.
  void keep();
  /// The same if the name is free, even with other programs writing there. Otherwise gives false.
  [[nodiscard]] bool keep_if_new();

 private:
  Uninterrupted until_kept_or_removed_;
  std::filesystem::path name_;   // As the user knows it.
  std::filesystem::path final_;  // With links followed.
  std::filesystem::path draft_;
};

/// Whether the name is that of a `DraftFile`, which a killed program leaves behind.
bool is_draft(const std::filesystem::path& path);

void write_whole_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace haar::apps
