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

/// The rule of every program: a file is replaced only if we wrote it, or with --force. Throws otherwise.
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
  /// Gives it its name.
  void keep();

 private:
  Uninterrupted until_kept_or_removed_;
  std::filesystem::path final_;
  std::filesystem::path draft_;
};

void write_whole_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace haar::apps
